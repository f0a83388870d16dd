#include "checker/Accesses.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::checker {
namespace {

using checked::Sink;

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

Value* Accesses::loadBits(Type* type, Value* shadow) {
  return builder_.CreateAlignedLoad(emitter_.shadows.typeFor(type), shadow, Align(1));
}

std::optional<PrivateVariables::DirectShadow> Accesses::directShadow(Value* pointer, Value* size,
                                                                     MaybeAlign alignment) {
  if (!subscriptsOf(pointer, provenance_, emitter_.layout).empty()) return std::nullopt;
  return privates_.directShadow(pointer, size, alignment.valueOrOne());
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
  if (isReleaseOrStronger(ordering)) traits |= checked::Releases;
  // OpenCL C 1.2 has only relaxed updates and volatile reads, and its idioms leave that fence out.
  if (ordering != AtomicOrdering::Monotonic || !isa<LoadInst>(access)) traits |= checked::Acquires;
  if (access.isAtomic() && getAtomicSyncScopeID(&access) != SyncScope::System)
    traits |= checked::WithinGroup;
  const auto [object, address] = placeOf(access, pointer, builder_.getInt64(size), traits);
  Value* places =
      emitter_.hook(traits & checked::Atomic ? "atomic" : "load",
                    {object, address, emitter_.describe(access, size, alignment, traits)},
                    StructType::get(builder_.getPtrTy(), builder_.getPtrTy()));
  access.setOperand(operand, builder_.CreateAddrSpaceCast(builder_.CreateExtractValue(places, 0),
                                                          pointer->getType()));
  if (access.getType() != type || type->isAggregateType()) return;
  Value* shadow = builder_.CreateExtractValue(places, 1);
  emitter_.shadows.set(&access, {loadBits(type, shadow),
                                 passes::loadField(builder_, builder_.getInt8Ty(), shadow, size)});
}

void Accesses::check(LoadInst& load) {
  Type* type = load.getType();
  const Align alignment = load.getAlign();
  if (!load.isAtomic()) load.setAlignment(Align(1));
  const auto direct =
      directShadow(load.getPointerOperand(),
                   builder_.getInt64(emitter_.layout.getTypeStoreSize(type)), alignment);
  if (!direct) {
    // Before OpenCL C 2.0 a volatile read was the only atomic one.
    const unsigned traits = load.isSimple() ? 0 : checked::Atomic | checked::Polls;
    return redirect(load, 0, type, alignment, checked::Reads | traits, load.getOrdering());
  }
  if (type->isAggregateType()) return;
  // The first byte has no origin if it was set apart from the others.
  Value* origin = builder_.CreateLoad(builder_.getInt8Ty(), direct->origins);
  origin = builder_.CreateSelect(builder_.CreateIsNull(origin), direct->own, origin);
  emitter_.shadows.set(&load, emitter_.shadows.remainder(loadBits(type, direct->bits), origin));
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
  emitter_.require(update, update.getCompareOperand(), Sink::Branch);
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
  const Shadow shadow = emitter_.shadows.of(value);
  const bool isClean = shadow.isClean() || type->isAggregateType();
  if (const auto direct = directShadow(pointer, builder_.getInt64(size), store.getAlign())) {
    store.setAlignment(Align(1));
    builder_.CreateAlignedStore(type->isAggregateType() ? Constant::getNullValue(type)
                                                        : shadow.bits,
                                direct->bits, Align(1));
    builder_.CreateMemSet(direct->origins, shadow.origin, size, Align(1));
    return;
  }
  const auto [object, address] = placeOf(store, pointer, builder_.getInt64(size), checked::Writes);
  AllocaInst*& both = staging_[size];
  if (!both) both = emitter_.allocate(ArrayType::get(builder_.getInt8Ty(), 2 * size));
  builder_.CreateAlignedStore(value, both, Align(1));
  if (!isClean) builder_.CreateAlignedStore(shadow.bits, fieldAt(builder_, both, size), Align(1));
  emitter_.hook("store",
                {object, address, emitter_.describe(store, size, store.getAlign(), checked::Writes),
                 both, isClean ? builder_.getInt8(0) : shadow.origin});
  emitter_.remove(store);
}

void Accesses::check(MemSetInst& fill) {
  Value* size = fill.getLength();
  if (const auto direct = directShadow(fill.getRawDest(), size, fill.getDestAlign())) {
    const Shadow shadow = emitter_.shadows.of(fill.getValue());
    builder_.CreateMemSet(direct->bits, shadow.bits, size, Align(1));
    builder_.CreateMemSet(direct->origins, shadow.origin, size, Align(1));
    return;
  }
  const auto [object, address] = placeOf(fill, fill.getRawDest(), size, checked::Writes);
  emitter_.hook("fill",
                {object, address,
                 emitter_.describe(fill, 0, fill.getDestAlign().valueOrOne(), checked::Writes),
                 fill.getValue(), wide(size)});
  emitter_.remove(fill);
}

void Accesses::check(MemTransferInst& copy) {
  Value* size = copy.getLength();
  const auto target = directShadow(copy.getRawDest(), size, copy.getDestAlign());
  const auto source = directShadow(copy.getRawSource(), size, copy.getSourceAlign());
  if (target && source) {
    builder_.CreateMemMove(target->bits, Align(1), source->bits, Align(1), size);
    builder_.CreateMemMove(target->origins, Align(1), source->origins, Align(1), size);
    return;
  }
  SmallVector<Value*> arguments;
  auto addSide = [&](Value* pointer, MaybeAlign alignment, unsigned traits) {
    const auto [object, address] = placeOf(copy, pointer, size, traits);
    arguments.append({object, address, emitter_.describe(copy, 0, alignment.valueOrOne(), traits)});
  };
  addSide(copy.getRawDest(), copy.getDestAlign(), checked::Writes);
  addSide(copy.getRawSource(), copy.getSourceAlign(), checked::Reads);
  arguments.push_back(wide(size));
  emitter_.hook("copy", arguments);
  emitter_.remove(copy);
}

} // namespace cruller::checker
