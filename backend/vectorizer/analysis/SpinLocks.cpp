#include "vectorizer/analysis/SpinLocks.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::vectorizer {
namespace {

/// The loop's branches whose conditions are computed from the source.
SmallVector<const BranchInst*> branchesOn(const Instruction& source, const Loop& loop) {
  SetVector<const User*> reached;
  reached.insert(&source);
  SmallVector<const BranchInst*> branches;
  for (size_t i = 0; i < reached.size(); ++i) {
    if (auto* branch = dyn_cast<BranchInst>(reached[i])) branches.push_back(branch);
    for (const User* user : reached[i]->users())
      if (loop.contains(cast<Instruction>(user))) reached.insert(user);
  }
  return branches;
}

/// A lock-free update is complete when its loop ends; a lock is written once more.
bool isReleasedLater(const Instruction& access, const Loop& loop) {
  const Value* address = access.getOperand(0);
  return any_of(address->users(), [&](const User* user) {
    auto* write = dyn_cast<Instruction>(user);
    return write && write->getFunction() == access.getFunction() && !loop.contains(write) &&
           isa<AtomicRMWInst, StoreInst>(write);
  });
}

/// It gives back what it took in vain, and tries again. A counter of results that is set back when
/// their list is full does not decide whether the loop goes on.
bool isSemaphore(const AtomicRMWInst& update, const Loop& loop) {
  auto isAnother = [&](const User* user) {
    return user != &update && isa<AtomicRMWInst>(user) && loop.contains(cast<Instruction>(user));
  };
  auto leaves = [&](const BranchInst* branch) { return loop.isLoopExiting(branch->getParent()); };
  return any_of(update.getPointerOperand()->users(), isAnother) &&
         any_of(branchesOn(update, loop), leaves);
}

/// Whether repeating the access may make no progress. A counter hands out something new each time,
/// and a lock-free update expects another value each time.
bool polls(const Instruction& access, const Loop& loop) {
  if (isa<LoadInst>(access))
    return !cast<LoadInst>(access).isSimple() &&
           none_of(loop.blocks(), [](const BasicBlock* block) {
             return any_of(*block, IsaPred<AtomicCmpXchgInst>);
           });
  if (!isa<AtomicCmpXchgInst, AtomicRMWInst>(access) || !loop.isLoopInvariant(access.getOperand(0)))
    return false;
  if (auto* update = dyn_cast<AtomicRMWInst>(&access))
    return !is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub}, update->getOperation()) ||
           match(update->getValOperand(), m_Zero()) || isSemaphore(*update, loop);
  return loop.isLoopInvariant(access.getOperand(1)) || isReleasedLater(access, loop);
}

} // namespace

const Instruction* findSpinLock(const Loop& loop) {
  for (const BasicBlock* block : loop.blocks())
    for (const Instruction& access : *block)
      if (polls(access, loop) && !branchesOn(access, loop).empty()) return &access;
  return nullptr;
}

} // namespace cruller::vectorizer
