#include "targets/nvptx/JoinStores.h"

#include "passes/Primitives.h"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace cruller::nvptx {
namespace {

constexpr unsigned deepestAddress = 8;

/// The block's last instruction before an unconditional branch, if that stores to local memory.
StoreInst* closingStore(BasicBlock& block) {
  auto* store = dyn_cast_or_null<StoreInst>(block.getTerminator()->getPrevNode());
  return store && block.getSingleSuccessor() && store->isSimple() &&
                 store->getPointerAddressSpace() == passes::Local
             ? store
             : nullptr;
}

/// Whether both arms compute the same, from values that they share.
bool areAlike(Value* a, Value* b, unsigned depth = 0) {
  if (a == b) return true;
  auto *first = dyn_cast<Instruction>(a), *second = dyn_cast<Instruction>(b);
  return first && second && depth < deepestAddress && first->isSameOperationAs(second) &&
         !isa<FreezeInst>(first) && !first->mayReadOrWriteMemory() &&
         isSafeToSpeculativelyExecute(first) &&
         all_of(
             zip_equal(first->operands(), second->operands()),
             [&](auto pair) { return areAlike(std::get<0>(pair), std::get<1>(pair), depth + 1); });
}

/// Computes once more what two alike values are.
Value* recompute(IRBuilderBase& builder, Value* a, Value* b) {
  if (a == b) return a;
  Instruction* copy = cast<Instruction>(a)->clone();
  copy->andIRFlags(b);
  for (auto [own, other] : zip_equal(copy->operands(), cast<Instruction>(b)->operands()))
    own = recompute(builder, own, other);
  return builder.Insert(copy);
}

} // namespace

void joinStores(Function& kernel) {
  for (BasicBlock& join : kernel) {
    if (!join.hasNPredecessors(2)) continue;
    StoreInst *first = closingStore(**pred_begin(&join)),
              *second = closingStore(**++pred_begin(&join));
    if (!first || !second || first == second || !first->isSameOperationAs(second) ||
        !areAlike(first->getPointerOperand(), second->getPointerOperand()))
      continue;

    IRBuilder<> builder(&join, join.getFirstNonPHIIt());
    PHINode* value = builder.CreatePHI(first->getValueOperand()->getType(), 2);
    builder.CreateAlignedStore(
        value, recompute(builder, first->getPointerOperand(), second->getPointerOperand()),
        first->getAlign());
    for (StoreInst* store : {first, second}) {
      value->addIncoming(store->getValueOperand(), store->getParent());
      store->eraseFromParent();
    }
  }
}

} // namespace cruller::nvptx
