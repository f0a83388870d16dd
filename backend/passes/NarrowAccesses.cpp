#include "passes/NarrowAccesses.h"

#include "passes/Primitives.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cruller::passes {
namespace {

template <class Access>
SmallVector<Access*> vectorAccessesOf(Function& function) {
  SmallVector<Access*> found;
  for (Instruction& instruction : instructions(function))
    if (auto* access = dyn_cast<Access>(&instruction);
        access && getLoadStoreType(access)->isVectorTy() &&
        getLoadStoreType(access)->getScalarSizeInBits() >= 8 &&
        access->getPointerAddressSpace() != Private &&
        !isa<AllocaInst>(getUnderlyingObject(access->getPointerOperand())))
      found.push_back(access);
  return found;
}

struct Element {
  Value* address;
  Align alignment;
};

Element elementOf(IRBuilderBase& builder, Instruction& access, Value* lane) {
  auto* vector = cast<FixedVectorType>(getLoadStoreType(&access));
  const auto* known = dyn_cast<ConstantInt>(lane);
  // As an array, by which the checker knows how many there are.
  return {builder.CreateInBoundsGEP(
              ArrayType::get(vector->getElementType(), vector->getNumElements()),
              getLoadStorePointerOperand(&access),
              {builder.getInt64(0), builder.CreateZExt(lane, builder.getInt64Ty())}),
          commonAlignment(getLoadStoreAlignment(&access),
                          vector->getScalarSizeInBits() / 8 * (known ? known->getZExtValue() : 1))};
}

/// That of the same vector, if only the assignment's own shuffles lie between.
LoadInst* loadBefore(StoreInst& store) {
  Instruction* earlier = store.getPrevNode();
  while (isa_and_present<InsertElementInst, ShuffleVectorInst>(earlier))
    earlier = earlier->getPrevNode();
  auto* load = dyn_cast_if_present<LoadInst>(earlier);
  return load && load->getPointerOperand() == store.getPointerOperand() &&
                 load->getType() == getLoadStoreType(&store)
             ? load
             : nullptr;
}

/// Whether each lane is that of the first operand, or any of the second.
bool keepsLanesInPlace(const ShuffleVectorInst& shuffle) {
  ArrayRef<int> mask = shuffle.getShuffleMask();
  return all_of(enumerate(mask), [&](auto lane) {
    return lane.value() < 0 || size_t(lane.value()) == lane.index() ||
           size_t(lane.value()) >= mask.size();
  });
}

void narrow(StoreInst& store, LoadInst& load) {
  IRBuilder<> builder(&store);
  auto storeLane = [&](Value* value, Value* lane) {
    auto [address, alignment] = elementOf(builder, store, lane);
    builder.CreateAlignedStore(value, address, alignment, store.isVolatile());
  };
  auto* changed = dyn_cast<Instruction>(store.getValueOperand());
  if (!load.hasOneUse() || load.user_back() != changed || !changed->hasOneUse() ||
      changed->getOperand(0) != &load)
    return;

  if (isa<InsertElementInst>(changed)) {
    storeLane(changed->getOperand(1), changed->getOperand(2));
  } else if (auto* shuffle = dyn_cast<ShuffleVectorInst>(changed);
             shuffle && keepsLanesInPlace(*shuffle)) {
    const int count = static_cast<int>(shuffle->getShuffleMask().size());
    for (auto [lane, source] : enumerate(shuffle->getShuffleMask()))
      if (source >= count)
        storeLane(builder.CreateExtractElement(shuffle->getOperand(1), source - count),
                  builder.getInt64(lane));
  } else {
    return;
  }
  store.eraseFromParent();
  changed->eraseFromParent();
}

/// Empty unless its only use picks some.
SmallVector<int> lanesUsed(LoadInst& load, int count) {
  if (!load.hasOneUse()) return {};
  const User* user = load.user_back();
  if (isa<ExtractElementInst>(user))
    if (auto* lane = dyn_cast<ConstantInt>(user->getOperand(1));
        lane && lane->getValue().ult(count))
      return {static_cast<int>(lane->getZExtValue())};
  const auto* shuffle = dyn_cast<ShuffleVectorInst>(user);
  if (!shuffle || shuffle->getOperand(0) != &load) return {};
  return filter_to_vector(shuffle->getShuffleMask(),
                          [&](int lane) { return lane >= 0 && lane < count; });
}

void narrow(LoadInst& load) {
  const int count = static_cast<int>(cast<FixedVectorType>(load.getType())->getNumElements());
  const SmallVector<int> used = lanesUsed(load, count);
  if (used.empty()) return;
  const auto [first, last] = std::ranges::minmax(used);
  if (last - first + 1 == count) return;

  IRBuilder<> builder(&load);
  auto [address, alignment] = elementOf(builder, load, builder.getInt64(first));
  Value* part = builder.CreateAlignedLoad(
      FixedVectorType::get(load.getType()->getScalarType(), last - first + 1), address, alignment,
      load.isVolatile());
  SmallVector<int> places(count, PoisonMaskElem);
  for (int lane = first; lane <= last; ++lane) places[lane] = lane - first;
  load.replaceAllUsesWith(builder.CreateShuffleVector(part, places));
  load.eraseFromParent();
}

} // namespace

void narrowStores(Function& function) {
  for (StoreInst* store : vectorAccessesOf<StoreInst>(function))
    if (LoadInst* load = loadBefore(*store)) {
      narrow(*store, *load);
      // Clang loads the vector even where all of its elements are assigned to.
      if (load->use_empty()) load->eraseFromParent();
    }
}

void narrowLoads(Function& function) {
  for (LoadInst* load : vectorAccessesOf<LoadInst>(function)) narrow(*load);
}

} // namespace cruller::passes
