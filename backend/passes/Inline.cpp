#include "passes/Inline.h"

#include "passes/GuardDivision.h"
#include "passes/Primitives.h"
#include "passes/Spaces.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cruller::passes {
namespace {

/// In instructions. Once a function is this large, only small ones are still inlined into it.
constexpr unsigned largeCaller = 60'000;
constexpr unsigned smallCallee = 200;

/// In bytes. More private memory than this does not belong on a thread's stack.
constexpr uint64_t largestStackVariable = 4096;

/// `restrict` would let LLVM move accesses across barriers, and says nothing of other work-items.
void dropFrontEndAttributes(Function& function) {
  for (Argument& argument : function.args()) argument.removeAttr(Attribute::NoAlias);
  function.removeFnAttr(Attribute::OptimizeNone);
  if (!function.hasFnAttribute(Attribute::Cold)) function.removeFnAttr(Attribute::NoInline);

  for (Instruction& instruction : instructions(function)) {
    if (auto primitive = primitiveOf(&instruction)) {
      cast<CallInst>(instruction).setAttributes({});
      declare(*function.getParent(), *primitive);
    }
  }
}

bool needsItsKernel(Function& function) {
  return !localVariablesOf(function).empty() || any_of(instructions(function), [](Instruction& i) {
    auto* variable = dyn_cast<AllocaInst>(&i);
    // The vectoriser must see a loop that waits for a lock.
    return primitiveOf(&i) || isSpaceQuery(i) || i.isAtomic() ||
           (variable && variable->getAllocationSize(i.getDataLayout()) > largestStackVariable);
  });
}

void collectLocalVariables(Value* value, SetVector<GlobalVariable*>& found) {
  if (auto* variable = dyn_cast<GlobalVariable>(value)) {
    if (variable->getAddressSpace() == Local) found.insert(variable);
  } else if (isa<ConstantExpr, ConstantAggregate>(value)) {
    for (Value* operand : cast<User>(value)->operands()) collectLocalVariables(operand, found);
  }
}

} // namespace

SmallVector<GlobalVariable*> localVariablesOf(Function& function) {
  SetVector<GlobalVariable*> found;
  for (Instruction& instruction : instructions(function))
    for (Value* operand : instruction.operands()) collectLocalVariables(operand, found);
  return to_vector(found);
}

bool seesGroups(Function& function, const binary::KernelInfo& kernel) {
  for (auto [argument, info] : zip(function.args(), kernel.arguments))
    if (info.kind == binary::ArgumentKind::Local && !argument.use_empty()) return true;
  return !localVariablesOf(function).empty() || any_of(instructions(function), [](Instruction& i) {
    std::optional<Primitive> primitive = primitiveOf(&i);
    return primitive &&
           !is_contained({Primitive::GlobalId, Primitive::GlobalOffset, Primitive::GlobalSize,
                          Primitive::WorkDim, Primitive::PrintfBuffer, Primitive::Enqueuer,
                          Primitive::MaxSubGroupSize},
                         *primitive);
  });
}

void Inliner::flatten(Function& function) {
  if (!summaries.try_emplace(&function).second) return;
  dropFrontEndAttributes(function);
  guardDivision(function);
  if (any_of(function.getEntryBlock(), IsaPred<AllocaInst>)) optimizer.run(function, "sroa");

  SmallVector<CallInst*> calls;
  for (Instruction& instruction : instructions(function))
    if (auto* call = dyn_cast<CallInst>(&instruction);
        call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration())
      calls.push_back(call);

  unsigned size = function.getInstructionCount();
  // From the end, since inlining moves the rest of a block each time it splits one.
  for (CallInst* call : reverse(calls)) {
    Function& callee = *call->getCalledFunction();
    flatten(callee);
    Summary summary = summaries[&callee];
    bool isWanted = !callee.hasFnAttribute(Attribute::NoInline) &&
                    (size < largeCaller || summary.size < smallCallee);
    if (!isWanted && !summary.mustBeInlined) continue;

    for (unsigned i : seq(call->arg_size())) call->removeParamAttr(i, Attribute::NoAlias);
    InlineFunctionInfo info;
    InlineFunction(*call, info);
    size += summary.size;
  }

  if (!calls.empty()) optimizer.run(function, "sroa,early-cse,simplifycfg");
  inferSpaces(function, optimizer);
  summaries[&function] = {needsItsKernel(function), function.getInstructionCount()};
}

} // namespace cruller::passes
