#include "targets/cpu/fast/Atomics.h"

#include "passes/Primitives.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cruller::cpu {
namespace {

// The processor keeps all accesses in order but a store and a later load. So only the fence after a
// sequentially consistent store is an instruction, and only if another thread can be looking.

void expand(LoadInst& load) {
  if (isAcquireOrStronger(load.getOrdering()))
    IRBuilder<>(load.getNextNode()).CreateFence(AtomicOrdering::Acquire, SyncScope::SingleThread);
  load.setAtomic(AtomicOrdering::NotAtomic);
  load.setVolatile(true);
}

void expand(StoreInst& store) {
  if (isReleaseOrStronger(store.getOrdering()))
    IRBuilder<>(&store).CreateFence(AtomicOrdering::Release, SyncScope::SingleThread);
  if (store.getOrdering() == AtomicOrdering::SequentiallyConsistent)
    IRBuilder<>(store.getNextNode())
        .CreateFence(store.getOrdering(), store.getPointerAddressSpace() == passes::Local
                                              ? SyncScope::ID{SyncScope::SingleThread}
                                              : store.getSyncScopeID());
  store.setAtomic(AtomicOrdering::NotAtomic);
  store.setVolatile(true);
}

} // namespace

void expandAtomicAccesses(Function& function) {
  for (Instruction& access : make_early_inc_range(instructions(function))) {
    if (!access.isAtomic()) continue;
    if (auto* load = dyn_cast<LoadInst>(&access)) expand(*load);
    if (auto* store = dyn_cast<StoreInst>(&access)) expand(*store);
  }
}

} // namespace cruller::cpu
