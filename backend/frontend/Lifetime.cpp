#include "frontend/Lifetime.h"

#include "frontend/KernelMetadata.h"
#include "passes/Kernels.h"
#include "passes/Primitives.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>

using namespace llvm;

namespace cruller::frontend {
namespace {

using binary::KernelRole;

/// The functions of llvm.global_ctors or llvm.global_dtors by rising priority. The list is erased.
SmallVector<Function*> takeList(Module& module, StringRef name) {
  GlobalVariable* list = module.getNamedGlobal(name);
  if (!list) return {};
  std::multimap<uint64_t, Function*> sorted;
  for (Value* value : list->getInitializer()->operands())
    if (auto* entry = dyn_cast<ConstantStruct>(value))
      if (auto* function = dyn_cast<Function>(entry->getOperand(1)->stripPointerCasts()))
        sorted.emplace(cast<ConstantInt>(entry->getOperand(0))->getZExtValue(), function);
  list->eraseFromParent();
  return to_vector(make_second_range(sorted));
}

/// SPIR-V has no such lists. Clang names the kernel that it makes in their place.
void addNamedConstructors(Module& module, SmallVector<Function*>& constructors) {
  for (Function* kernel : passes::kernelsOf(module))
    if (kernel->getName().starts_with("_GLOBAL__sub_I_") && !is_contained(constructors, kernel))
      constructors.push_back(kernel);
}

/// Returns its `ret`.
Instruction* makeKernel(Module& module, StringRef name, KernelRole role) {
  IRBuilder<> builder(module.getContext());
  Function* kernel = Function::Create(FunctionType::get(builder.getVoidTy(), false),
                                      GlobalValue::ExternalLinkage, name, module);
  kernel->setCallingConv(CallingConv::SPIR_FUNC);
  kernel->setConvergent();
  markAsKernel(*kernel, role, {});
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", kernel));
  return builder.CreateRetVoid();
}

void callBefore(Instruction* next, Function& function) {
  if (passes::isKernel(function)) markAsFunction(function);
  IRBuilder<>(next).CreateCall(&function)->setCallingConv(function.getCallingConv());
}

/// A destructor that is due once its object has been constructed.
struct Registration {
  Function* destructor;
  GlobalVariable* isDue;
};

SmallVector<Registration> takeRegistrations(Module& module) {
  const Function* atExit = module.getFunction("atexit");
  // The static objects of functions are mostly constructed after those at program scope.
  SmallVector<Registration> registrations, later;
  if (!atExit || !atExit->isDeclaration() || atExit->arg_size() != 1) return registrations;
  for (Function& function : module)
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      auto* call = dyn_cast<CallInst>(&instruction);
      if (!call || call->getCalledFunction() != atExit) continue;
      auto* destructor = dyn_cast<Function>(call->getArgOperand(0)->stripPointerCasts());
      if (!destructor || !call->use_empty()) continue;
      IRBuilder<> builder(call);
      auto* isDue = new GlobalVariable(module, builder.getInt8Ty(), false,
                                       GlobalValue::InternalLinkage, builder.getInt8(0), "due",
                                       nullptr, GlobalValue::NotThreadLocal, passes::Global);
      builder.CreateStore(builder.getInt8(1), isDue);
      const bool isAtStart = function.getName().starts_with("__cxx_global_var_init");
      (isAtStart ? registrations : later).push_back({destructor, isDue});
      call->eraseFromParent();
    }
  registrations.append(later);
  return registrations;
}

} // namespace

void buildLifetimeKernels(Module& module) {
  SmallVector<Function*> constructors = takeList(module, "llvm.global_ctors");
  addNamedConstructors(module, constructors);
  if (!constructors.empty()) {
    Instruction* end = makeKernel(module, "__cruller_initializer", KernelRole::Initializer);
    for (Function* constructor : constructors) callBefore(end, *constructor);
  }

  const SmallVector<Function*> destructors = takeList(module, "llvm.global_dtors");
  const SmallVector<Registration> registrations = takeRegistrations(module);
  if (destructors.empty() && registrations.empty()) return;
  Instruction* end = makeKernel(module, "__cruller_finalizer", KernelRole::Finalizer);
  for (auto [destructor, isDue] : reverse(registrations)) {
    IRBuilder<> builder(end);
    Value* condition = builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), isDue));
    callBefore(SplitBlockAndInsertIfThen(condition, end->getIterator(), false), *destructor);
  }
  for (Function* destructor : reverse(destructors)) callBefore(end, *destructor);
}

} // namespace cruller::frontend
