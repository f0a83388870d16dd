#include "frontend/WholeProgram.h"

#include "passes/CallGraph.h"
#include "passes/Imports.h"
#include "passes/Kernels.h"
#include "passes/Primitives.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

using namespace llvm;
using cruller::passes::Primitive;

namespace cruller::frontend {
namespace {

/// Debug information is the user's view of the program, so there unused variables stay.
bool isOnlyForDebugger(const GlobalValue& value) {
  const auto* variable = dyn_cast<GlobalVariable>(&value);
  return variable && variable->hasMetadata(LLVMContext::MD_dbg);
}

std::string nameOf(const GlobalValue& value) { return demangle(value.getName().split('.').first); }

void reportUndefined(const GlobalValue& value) {
  std::string message = "'" + nameOf(value) + "' is declared but never defined";
  if (const auto* use = dyn_cast<Instruction>(value.user_back()))
    message += "; '" + nameOf(*use->getFunction()) + "' uses it";
  value.getContext().emitError(message);
}

} // namespace

void closeProgram(Module& module) {
  auto internalise = [](GlobalValue& value) {
    if (!value.hasPrivateLinkage()) value.setLinkage(GlobalValue::InternalLinkage);
  };
  // The linker would merge the copies in a program's several object files, and drop their symbols.
  for (GlobalObject& object : module.global_objects()) object.setComdat(nullptr);
  SmallVector<GlobalValue*> keptForDebugger;
  for (GlobalValue& value : module.global_values()) {
    if (value.isDeclaration() || value.hasAppendingLinkage()) continue;
    auto* function = dyn_cast<Function>(&value);
    if (function && passes::isKernel(*function)) {
      value.setLinkage(GlobalValue::ExternalLinkage);
    } else if (isOnlyForDebugger(value)) {
      value.setLinkage(GlobalValue::ExternalLinkage);
      keptForDebugger.push_back(&value);
    } else {
      internalise(value);
    }
  }
  ModuleAnalysisManager analyses;
  GlobalDCEPass().run(module, analyses);
  for (GlobalValue* value : keptForDebugger) internalise(*value);

  TargetLibraryInfoImpl library(module.getTargetTriple());
  LibFunc ignored;
  for (GlobalValue& value : module.global_values())
    if (!value.isDeclaration() && library.getLibFunc(value.getName(), ignored))
      value.setName(value.getName() + ".user");
}

void checkProgram(Module& module) {
  for (const GlobalValue& value : module.global_values())
    if (value.isDeclaration() && !value.use_empty() && !value.getName().starts_with("llvm.") &&
        !value.getName().starts_with("__cruller_"))
      reportUndefined(value);

  for (const Function& function : module)
    if (any_of(instructions(function), [](const Instruction& instruction) {
          return isa<CallBase>(instruction) && cast<CallBase>(instruction).isIndirectCall();
        }))
      module.getContext().emitError("'" + nameOf(function) +
                                    "' calls through a pointer, which OpenCL does not allow");

  CallGraph calls(module);
  for (auto component = scc_begin(&calls); !component.isAtEnd(); ++component)
    if (const Function* function = component->front()->getFunction();
        function && component.hasCycle())
      module.getContext().emitError("'" + nameOf(*function) +
                                    "' is recursive, which OpenCL C does not allow");
}

void findKernelNeeds(Module& module, std::vector<binary::KernelInfo>& kernels) {
  auto reaching = [&](Primitive wanted) {
    return passes::functionsReaching(module, [&](Primitive each) { return each == wanted; });
  };
  const SetVector<Function*> printing = reaching(Primitive::PrintfBuffer);
  const SetVector<Function*> enqueuing = reaching(Primitive::Enqueuer);
  bool anyBlockPrints = false;
  for (auto [function, kernel] : zip_equal(passes::kernelsOf(module), kernels)) {
    kernel.prints = printing.contains(function);
    kernel.enqueues = enqueuing.contains(function);
    anyBlockPrints |= kernel.prints && kernel.role == binary::KernelRole::Block;
  }
  // A block prints into the buffer of the kernel that the host has launched.
  for (binary::KernelInfo& kernel : kernels) kernel.prints |= kernel.enqueues && anyBlockPrints;
}

void refuseImports(Module& module) {
  for (const Function& function : module)
    if (function.getName().starts_with("__cruller_") && passes::isImport(function.getName()) &&
        !function.use_empty())
      return module.getContext().emitError("the device has neither pipes nor queues of its own");
}

uint64_t globalVariableSize(const Module& module) {
  uint64_t size = 0;
  for (const GlobalVariable& variable : module.globals())
    if (variable.getAddressSpace() == passes::Global && !variable.hasAppendingLinkage())
      size += module.getDataLayout().getTypeAllocSize(variable.getValueType());
  return size;
}

} // namespace cruller::frontend
