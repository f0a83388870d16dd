#include "vectorizer/widen/Addresses.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::vectorizer {

PartAddresses::PartAddresses(TileBuilder& builder, Instruction& access, Part part)
    : b(builder), part(part), lanes(builder.tile.lanes),
      address(getLoadStorePointerOperand(&access)), type(getLoadStoreType(&access)),
      stride(trustedStride(builder.shapes.of(address))),
      likelyIndex(stride ? nullptr : likelyContiguousIndex(access, builder.shapes)) {}

Value* PartAddresses::offset(Value* at, int64_t bytes) {
  return bytes == 0 ? at : b.CreatePtrAdd(at, b.getInt64(bytes));
}

/// The lane from which a stride counts. It holds between active lanes only, since the index of
/// another may have wrapped.
Lane PartAddresses::anchor() {
  if (b.isMasked()) {
    // A sub-group that spans rows may still have each of its vectors within one.
    bool perPart = !b.shapes.trustsIndices() && !isStrideKnown();
    return b.firstActive(part.row, perPart ? part.chunk : 0);
  }
  return {part.row, {}, b.getInt32(isStrideKnown() ? 0 : part.chunk * lanes)};
}

/// The address with another value in the place of its index.
Value* PartAddresses::addressWith(Value* from, Value* index, Value* replacement) {
  if (from == index) return replacement;
  if (b.shapes.isUniform(from)) return b.scalar(from, part.row);
  return b.copyWrapping(*cast<Instruction>(from),
                        [&](Value* v) { return addressWith(v, index, replacement); });
}

/// Where the row's first lane would be, were it active.
Value* PartAddresses::firstAddress() {
  Shape shape = b.shapes.of(address);
  if (shape.isExact()) return b.scalar(address, part.row);

  // An index into a buffer of half the trusted size is small, so a large one has wrapped below 0.
  if (auto indexed = asIndexed(address, b.shapes);
      indexed && indexed->isInBounds && isStrideKnown() && b.isMasked() && b.isInterior) {
    Value* index = b.scalar(indexed->index, part.row);
    unsigned bits =
        std::min(b.shapes.of(indexed->index).bits(), index->getType()->getIntegerBitWidth());
    return addressWith(address, indexed->index,
                       b.CreateSExt(b.CreateTrunc(index, b.getIntNTy(bits)), index->getType()));
  }
  Lane from = anchor();
  Value* back = b.CreateMul(b.CreateZExt(from.index, b.getInt64Ty()), b.getInt64(-*stride));
  Value* at = b.at(address, from);
  return match(back, m_Zero()) ? at : b.CreatePtrAdd(at, back);
}

Value* PartAddresses::stridedAddress(unsigned lane) {
  return offset(firstAddress(), *stride * (part.chunk * lanes + lane));
}

Value* PartAddresses::countsUp() {
  Lane from = anchor();
  Type* integer = likelyIndex->getType();
  Value* first = b.CreateSub(b.at(likelyIndex, from), b.CreateZExt(from.index, integer));
  Value* expected =
      b.CreateAdd(b.CreateVectorSplat(lanes, first), b.laneSteps(integer, part.chunk, 1));
  Value* differs = b.CreateICmpNE(b.vector(likelyIndex, part), expected);
  if (b.isMasked()) differs = b.CreateLogicalAnd(b.mask(part), differs);
  return b.CreateIsNull(b.bitsOf(differs));
}

Value* PartAddresses::countsUpInPairs() {
  Value* indices = b.vector(likelyIndex, part);
  Value* steps = b.CreateLShr(b.laneSteps(likelyIndex->getType(), 0, 1), 1);
  Value* firsts =
      b.CreateShuffleVector(indices, shuffleMask(lanes, [](unsigned i) { return i % 2; }));
  return b.CreateIsNull(b.bitsOf(b.CreateICmpNE(indices, b.CreateAdd(firsts, steps))));
}

SmallVector<Value*> PartAddresses::repeatingActiveLane(Value* index) {
  Value* active = b.CreateVectorSplat(lanes, b.at(index, b.firstActive(part.row)));
  Value* indices = b.CreateSelect(b.mask(part), b.vector(index, part), active);
  return map_to_vector(seq(lanes), [&](unsigned lane) {
    return addressWith(address, index, b.CreateExtractElement(indices, lane));
  });
}

SmallVector<Value*> PartAddresses::laneAddresses() {
  Value* safe = nullptr;
  if (b.isMasked()) {
    Value* harmless = b.CreateAddrSpaceCast(b.newSlot(type), address->getType());
    safe =
        b.CreateSelect(b.mask(part), b.vector(address, part), b.CreateVectorSplat(lanes, harmless));
  }
  Value* first = stride && !safe ? stridedAddress(0) : nullptr;
  return to_vector(map_range(seq(lanes), [&](unsigned lane) {
    if (safe) return b.CreateExtractElement(safe, lane);
    return first ? offset(first, *stride * lane) : b.at(address, b.lane(part, lane));
  }));
}

} // namespace cruller::vectorizer
