#include "checker/Accesses.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::checker {
namespace {

using checked::Sink;

/// Clang assigns to some elements of a vector by loading all, and storing all again.
StoreInst* partialStoreAfter(LoadInst& load) {
  for (Value* value = &load; value->hasOneUse();) {
    User* user = value->user_back();
    if (auto* store = dyn_cast<StoreInst>(user))
      return value != &load && store->getPointerOperand() == load.getPointerOperand() ? store
                                                                                      : nullptr;
    if (!isa<InsertElementInst, ShuffleVectorInst>(user)) break;
    value = user;
  }
  return nullptr;
}

unsigned atomicWrite(Instruction& access) {
  return checked::Writes | checked::Atomic | (access.use_empty() ? 0 : checked::Polls);
}

struct Subscript {
  Value* index;
  uint64_t count;
};

/// Those of an access like `tile[y][x]` or `p->name[i]` that can leave their row or member while
/// they stay in the object.
SmallVector<Subscript> subscriptsOf(Value* pointer, const Provenance& provenance,
                                    const DataLayout& layout) {
  SmallVector<Subscript> found;
  for (; auto* step = dyn_cast<GEPOperator>(pointer); pointer = step->getPointerOperand()) {
    if (!step->hasIndices()) continue;
    Type* type = step->getSourceElementType();
    // The object's own bounds cover its outermost array. They are also all that is asked of its
    // first row, through which programs walk all rows on purpose.
    const bool isOutermost =
        provenance.elementSizeAt(step->getPointerOperand()) == elementSizeOf(type, layout);
    for (Use& index : drop_begin(step->indices())) {
      // An array of one stands for any number, at the end of a struct.
      const uint64_t count = type->isArrayTy() ? type->getArrayNumElements() : 0;
      const bool isCovered = isOutermost && type == step->getSourceElementType();
      if (count > 1 && !isCovered &&
          !match(index.get(), m_CheckedInt([&](const APInt& at) { return at.ult(count); })))
        found.push_back({index, count});
      type = GetElementPtrInst::getTypeAtIndex(type, index);
    }
    // Arithmetic may start from the end of an array.
    if (!match(step->getOperand(1), m_Zero())) break;
  }
  return found;
}

} // namespace

Value* Accesses::wide(Value* number) { return builder_.CreateZExt(number, builder_.getInt64Ty()); }

Value* Accesses::directShadow(Value* pointer, Value* size, Align alignment) {
  return subscriptsOf(pointer, provenance_, emitter_.layout).empty()
             ? privates_.directShadow(pointer, size, alignment)
             : nullptr;
}

/// Also checks the address itself. With a bad subscript, it becomes checked::refusedAddress.
Accesses::Place Accesses::placeOf(Instruction& access, Value* pointer, Value* size,
                                  unsigned traits) {
  emitter_.require(access, pointer, Sink::Address);
  Place place{provenance_.objectFor(pointer, traits), pointer};
  Value* refused =
      builder_.CreateIntToPtr(builder_.getInt64(checked::refusedAddress), pointer->getType());
  for (auto [index, count] : subscriptsOf(pointer, provenance_, emitter_.layout)) {
    index = builder_.CreateSExt(index, builder_.getInt64Ty());
    Value* isBad = builder_.CreateICmpUGE(index, builder_.getInt64(count));
    emitter_.onlyIf(isBad,
                    emitter_.hook("badSubscript", {place.object, place.address,
                                                   emitter_.describe(access, 0, Align(1), traits),
                                                   wide(size), index, builder_.getInt64(count)}));
    place.address = builder_.CreateSelect(isBad, refused, place.address);
  }
  return place;
}

/// Keeps the access, but at the address that the runtime gives for it.
void Accesses::redirect(Instruction& access, unsigned operand, Type* type, Align alignment,
                        unsigned traits, AtomicOrdering ordering) {
  Value* pointer = access.getOperand(operand);
  const uint64_t size = emitter_.layout.getTypeStoreSize(type);
  Value* shadow =
      access.isAtomic() ? nullptr : directShadow(pointer, builder_.getInt64(size), alignment);
  if (!shadow) {
    if (isReleaseOrStronger(ordering)) traits |= checked::Releases;
    // OpenCL C 1.2 has only relaxed updates and volatile reads, and its idioms leave that fence
    // out.
    if (ordering != AtomicOrdering::Monotonic || !isa<LoadInst>(access))
      traits |= checked::Acquires;
    if (access.isAtomic() && getAtomicSyncScopeID(&access) != SyncScope::System)
      traits |= checked::WithinGroup;
    const auto [object, address] = placeOf(access, pointer, builder_.getInt64(size), traits);
    Value* places =
        emitter_.hook(traits & checked::Atomic ? "atomic" : "load",
                      {object, address, emitter_.describe(access, size, alignment, traits)},
                      StructType::get(builder_.getPtrTy(), builder_.getPtrTy()));
    access.setOperand(operand, builder_.CreateAddrSpaceCast(builder_.CreateExtractValue(places, 0),
                                                            pointer->getType()));
    shadow = builder_.CreateExtractValue(places, 1);
  }
  if (!access.isAtomic()) cast<LoadInst>(access).setAlignment(Align(1));
  if (access.getType() == type && !type->isAggregateType())
    emitter_.shadows.set(
        &access, builder_.CreateAlignedLoad(emitter_.shadows.typeFor(type), shadow, Align(1)));
}

void Accesses::check(LoadInst& load) {
  unsigned traits = checked::Reads;
  if (StoreInst* store = partialStoreAfter(load)) {
    partial_.insert(store);
    traits |= checked::Partial;
  }
  // Before OpenCL C 2.0 a volatile read was the only atomic one.
  if (!load.isSimple()) traits |= checked::Atomic | checked::Polls;
  redirect(load, 0, load.getType(), load.getAlign(), traits, load.getOrdering());
}

void Accesses::check(AtomicRMWInst& update) {
  const bool reads = update.getOperation() != AtomicRMWInst::Xchg;
  redirect(update, 0, update.getType(), update.getAlign(),
           atomicWrite(update) | (reads ? checked::Reads : 0), update.getOrdering());
  emitter_.require(update, update.getValOperand(), Sink::Output);
}

void Accesses::check(AtomicCmpXchgInst& update) {
  redirect(update, 0, update.getNewValOperand()->getType(), update.getAlign(),
           atomicWrite(update) | checked::Reads, update.getSuccessOrdering());
  emitter_.require(update, update.getNewValOperand(), Sink::Output);
}

void Accesses::check(StoreInst& store) {
  Value *value = store.getValueOperand(), *pointer = store.getPointerOperand();
  Type* type = value->getType();
  if (store.isAtomic()) {
    redirect(store, 1, type, store.getAlign(), atomicWrite(store), store.getOrdering());
    return emitter_.require(store, value, Sink::Output);
  }
  provenance_.remember(value);
  const uint64_t size = emitter_.layout.getTypeStoreSize(type);
  Value* shadow =
      type->isAggregateType() ? Constant::getNullValue(type) : emitter_.shadows.of(value);
  if (Value* direct = directShadow(pointer, builder_.getInt64(size), store.getAlign())) {
    store.setAlignment(Align(1));
    builder_.CreateAlignedStore(shadow, direct, Align(1));
    return;
  }
  const unsigned traits = checked::Writes | (partial_.contains(&store) ? checked::Partial : 0);
  const auto [object, address] = placeOf(store, pointer, builder_.getInt64(size), traits);
  AllocaInst*& both = staging_[size];
  if (!both) both = emitter_.allocate(ArrayType::get(builder_.getInt8Ty(), 2 * size));
  builder_.CreateAlignedStore(value, both, Align(1));
  builder_.CreateAlignedStore(shadow, offsetBy(builder_, both, size), Align(1));
  emitter_.hook("store",
                {object, address, emitter_.describe(store, size, store.getAlign(), traits), both});
  emitter_.remove(store);
}

void Accesses::check(MemSetInst& fill) {
  Value* size = fill.getLength();
  if (Value* direct = directShadow(fill.getRawDest(), size)) {
    builder_.CreateMemSet(direct, emitter_.shadows.of(fill.getValue()), size, Align(1));
    return;
  }
  const auto [object, address] = placeOf(fill, fill.getRawDest(), size, checked::Writes);
  emitter_.hook("fill", {emitter_.site(fill), object, address, wide(fill.getValue()), wide(size)});
  emitter_.remove(fill);
}

void Accesses::check(MemTransferInst& copy) {
  Value* size = copy.getLength();
  Value* toShadow = directShadow(copy.getRawDest(), size);
  Value* fromShadow = directShadow(copy.getRawSource(), size);
  if (toShadow && fromShadow) {
    builder_.CreateMemMove(toShadow, Align(1), fromShadow, Align(1), size);
    return;
  }
  const Place to = placeOf(copy, copy.getRawDest(), size, checked::Writes);
  const Place from = placeOf(copy, copy.getRawSource(), size, checked::Reads);
  emitter_.hook(
      "copy", {emitter_.site(copy), to.object, to.address, from.object, from.address, wide(size)});
  emitter_.remove(copy);
}

} // namespace cruller::checker
