#include "targets/nvptx/Atomics.h"

#include "builtins/Builtins.h"
#include "builtins/Signature.h"
#include "passes/Primitives.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace cruller::nvptx {
namespace {

/// Without fine-grained shared memory, no scope reaches beyond the device.
SyncScope::ID scopeOf(const Instruction& atomic) {
  LLVMContext& context = atomic.getContext();
  const bool isLocal = any_of(atomic.operands(), [&](Value* operand) {
    return operand->getType() == PointerType::get(context, passes::Local);
  });
  const bool inGroup =
      isLocal || getAtomicSyncScopeID(&atomic) == context.getOrInsertSyncScopeID("workgroup");
  return context.getOrInsertSyncScopeID(inGroup ? "block" : "device");
}

/// The code generator makes every read-modify-write relaxed.
void fence(AtomicRMWInst& update) {
  const AtomicOrdering order = update.getOrdering();
  IRBuilder<> builder(&update);
  if (isReleaseOrStronger(order))
    builder.CreateFence(order == AtomicOrdering::SequentiallyConsistent ? order
                                                                        : AtomicOrdering::Release,
                        update.getSyncScopeID());
  builder.SetInsertPoint(update.getParent(), std::next(update.getIterator()));
  if (isAcquireOrStronger(order))
    builder.CreateFence(AtomicOrdering::Acquire, update.getSyncScopeID());
}

} // namespace

void narrowLocalFences(Module& module) {
  using namespace PatternMatch;
  constexpr uint64_t localMemFence = 1;
  for (Function& function : module) {
    if (!function.hasFnAttribute(builtins::builtinAttribute) ||
        !builtins::nameOf(function.getName()).ends_with("mem_fence"))
      continue;
    for (User* user : make_early_inc_range(function.users())) {
      auto* call = cast<CallInst>(user);
      if (!match(call->getArgOperand(0), m_SpecificInt(localMemFence))) continue;
      IRBuilder<>(call).CreateFence(AtomicOrdering::AcquireRelease,
                                    module.getContext().getOrInsertSyncScopeID("workgroup"));
      call->eraseFromParent();
    }
  }
}

void lowerAtomics(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (!instruction.isAtomic()) continue;
    setAtomicSyncScopeID(&instruction, scopeOf(instruction));
    if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) fence(*update);
  }
}

} // namespace cruller::nvptx
