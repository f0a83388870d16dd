#include "passes/Debuggable.h"

#include "passes/CallGraph.h"
#include "passes/InlineCalls.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cruller::passes {
namespace {

DIExpression* withoutAddressSpace(DIExpression* expression) {
  unsigned space = 0;
  const DIExpression* rest = DIExpression::extractAddressClass(expression, space);
  return DIExpression::get(expression->getContext(),
                           rest ? rest->getElements() : ArrayRef<uint64_t>());
}

} // namespace

void inlineBuiltins(Module& module) {
  constexpr unsigned shortBuiltin = 32;
  SmallPtrSet<Function*, 32> inlined;
  for (Function& function : module)
    if (!function.isDeclaration() && !function.getSubprogram() &&
        (function.getInstructionCount() <= shortBuiltin || reachesBarrier(function) ||
         reachesMeeting(function) || any_of(function.args(), [](Argument& argument) {
           return argument.getType()->isPointerTy();
         })))
      inlined.insert(&function);

  SmallVector<CallBase*> calls;
  for (Function& function : module)
    if (function.getSubprogram())
      for (Instruction& instruction : instructions(function))
        if (calleeOf(instruction)) calls.push_back(cast<CallBase>(&instruction));
  inlineCalls(std::move(calls), [&](Function* callee) { return inlined.contains(callee); });
}

void dropUnusedBuiltins(Module& module) {
  for (bool changed = true; changed;) {
    changed = false;
    for (Function& function : make_early_inc_range(module))
      if (!function.getSubprogram() && function.hasLocalLinkage() && function.use_empty()) {
        function.eraseFromParent();
        changed = true;
      }
  }
}

void dropDebugAddressSpaces(Module& module) {
  for (Function& function : module)
    for (Instruction& instruction : instructions(function))
      for (DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange()))
        record.setExpression(withoutAddressSpace(record.getExpression()));
  for (GlobalVariable& variable : module.globals()) {
    SmallVector<DIGlobalVariableExpression*> descriptions;
    variable.getDebugInfo(descriptions);
    for (DIGlobalVariableExpression* description : descriptions)
      description->replaceOperandWith(1, withoutAddressSpace(description->getExpression()));
  }
}

} // namespace cruller::passes
