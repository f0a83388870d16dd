#include "targets/cpu/fast/Atomics.h"

#include "passes/Primitives.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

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

void negate(AtomicRMWInst& subtraction) {
  subtraction.setOperand(1, IRBuilder<>(&subtraction).CreateNeg(subtraction.getValOperand()));
  subtraction.setOperation(AtomicRMWInst::Add);
}

/// These are loops around a compare-and-exchange, which begin with a load anyway.
bool startsWithLoad(const AtomicRMWInst& update) {
  using enum AtomicRMWInst::BinOp;
  return is_contained({Min, Max, UMin, UMax}, update.getOperation()) ||
         (is_contained({And, Or}, update.getOperation()) && !update.use_empty());
}

void skipIfIdle(AtomicRMWInst& update) {
  IRBuilder<> builder(&update);
  LoadInst* seen =
      builder.CreateAlignedLoad(update.getType(), update.getPointerOperand(), update.getAlign());
  seen->setAtomic(AtomicOrdering::Monotonic);
  Value* updated =
      buildAtomicRMWValue(update.getOperation(), builder, seen, update.getValOperand());
  Instruction* ifChanges =
      SplitBlockAndInsertIfThen(builder.CreateICmpNE(updated, seen), update.getIterator(), false);
  builder.SetInsertPoint(&update);
  PHINode* old = builder.CreatePHI(update.getType(), 2);
  update.replaceAllUsesWith(old);
  update.moveBefore(ifChanges->getIterator());
  old->addIncoming(seen, seen->getParent());
  old->addIncoming(&update, update.getParent());
}

} // namespace

void prepareAtomics(Function& function) {
  for (Instruction& access : make_early_inc_range(instructions(function))) {
    if (!access.isAtomic()) continue;
    if (auto* load = dyn_cast<LoadInst>(&access)) expand(*load);
    if (auto* store = dyn_cast<StoreInst>(&access)) expand(*store);
    if (auto* update = dyn_cast<AtomicRMWInst>(&access);
        update && update->getOperation() == AtomicRMWInst::Sub && !update->use_empty())
      negate(*update);
  }
}

void skipIdleUpdates(Function& function) {
  SmallVector<AtomicRMWInst*> updates;
  for (Instruction& access : instructions(function))
    if (auto* update = dyn_cast<AtomicRMWInst>(&access);
        update && update->getOrdering() == AtomicOrdering::Monotonic && startsWithLoad(*update))
      updates.push_back(update);
  for (AtomicRMWInst* update : updates) skipIfIdle(*update);
}

} // namespace cruller::cpu
