#include "vectorizer/widen/Memory.h"

#include "passes/Primitives.h"
#include "vectorizer/widen/Addresses.h"
#include "vectorizer/widen/Transpose.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::vectorizer {
namespace {

constexpr unsigned cacheLine = 64, pageSize = 4096;

/// In bytes. The hardware follows shorter ones by itself.
constexpr int64_t farStep = 512;

bool isOnlyTakenApart(const LoadInst& load) {
  return load.getType()->isVectorTy() && all_of(load.users(), [&](const User* user) {
           uint64_t index;
           return match(user, m_ExtractElt(m_Value(), m_ConstantInt(index))) &&
                  index < elementsOf(load.getType());
         });
}

/// One load or store, in one part of the tile.
class Access : PartAddresses {
public:
  Access(TileBuilder& builder, Instruction& instruction, Part part)
      : PartAddresses(builder, instruction, part), instruction(instruction),
        element(type->getScalarType()), elements(elementsOf(type)),
        elementSize(instruction.getDataLayout().getTypeStoreSize(element)),
        alignment(commonAlignment(getLoadStoreAlignment(&instruction), elementSize)),
        pattern(patternOf(instruction, builder.shapes)) {}

  Value* loadRecords() {
    if (likelyIndex && isHalved(likelyIndex, b.shapes)) return loadHalved();
    if (likelyIndex)
      return b.choose(
          countsUp(), [&] { return asFoundContiguous().loadRecords(); },
          [&] { return asFoundScattered().loadRecords(); });
    if (pattern == AccessPattern::Contiguous && (!b.isMasked() || canMask(elements * elementSize)))
      return inLaneOrder(loadRun(runStart(), b.wideType(type), runMask()));
    if (pattern == AccessPattern::Spaced && !b.isMasked()) return loadSpaced();
    if (pattern == AccessPattern::Spaced && canMask(elementSize)) return loadSpacedMasked();
    if (!b.isMasked()) return loadFrom(laneAddresses());

    if (pattern == AccessPattern::Contiguous)
      return b.choose(
          cannotFault(),
          [&] { return inLaneOrder(loadRun(runStart(), b.wideType(type), nullptr)); },
          [&] { return loadActiveLanes(); });
    // AVX2's gather is short and has little latency, but a loop gets through more with loads.
    if (b.isInterior && !b.unit.hasMaskRegisters &&
        b.shapes.loops().getLoopFor(instruction.getParent()))
      if (Value* index = independentIndex(address, b.shapes))
        return loadFrom(repeatingActiveLane(index));
    if (Type* word = asOneWord(); word && b.unit.hasMaskedMoves)
      return b.CreateBitCast(
          annotate(b.CreateMaskedGather(word, b.vector(address, part), alignment, b.mask(part),
                                        Constant::getNullValue(word))),
          b.wideType(type));
    return loadFrom(laneAddresses());
  }

  Fields loadFields() {
    std::optional<unsigned> n = elementsPerBlock(type, lanes);
    if (!n) {
      Value* records = loadRecords();
      return to_vector(map_range(
          seq(elements), [&](unsigned field) { return fieldOfRecords(b, records, lanes, field); }));
    }
    SmallVector<Value*> addresses = laneAddresses();
    return fieldsFromBlocks(b, type, lanes, [&](unsigned lane, unsigned first) {
      return load(FixedVectorType::get(element, *n), offset(addresses[lane], first * elementSize));
    });
  }

  void store(Value* value) {
    if (likelyIndex) {
      b.choose(
          countsUp(), [&] { return asFoundContiguous().store(value), nullptr; },
          [&] { return asFoundScattered().store(value), nullptr; });
      return;
    }

    std::optional<Fields> fields = fieldsOf(value);
    if (fields && elementsPerBlock(type, lanes) && !b.isMasked()) {
      SmallVector<Value*> addresses = laneAddresses();
      return fieldsToBlocks(b, *fields, [&](unsigned lane, unsigned first, Value* block) {
        store(block, offset(addresses[lane], first * elementSize));
      });
    }

    Value* records = fields ? recordsFromFields(b, *fields) : b.vector(value, part);
    if (pattern == AccessPattern::Contiguous) return storeRun(inLaneOrder(records), value);
    if (Type* word = asOneWord(); word && b.isMasked() && b.unit.hasMaskRegisters) {
      annotate(b.CreateMaskedScatter(b.CreateBitCast(records, word), b.vector(address, part),
                                     alignment, b.mask(part)));
      return;
    }
    for (auto [lane, at] : enumerate(laneAddresses()))
      store(fields
                ? b.CreateShuffleVector(records, createSequentialMask(lane * elements, elements, 0))
                : b.at(value, {part.row, part.chunk, b.getInt32(lane), !b.isMasked()}),
            at);
  }

  void prefetch(unsigned distance) {
    Value* start = stridedAddress(0);
    for (unsigned done = 0; done < *stride * b.tile.width(); done += cacheLine)
      b.CreateIntrinsic(
          Intrinsic::prefetch, address->getType(),
          {offset(start, distance + done), b.getInt32(0), b.getInt32(3), b.getInt32(1)});
  }

private:
  Instruction* annotate(Instruction* access) {
    access->copyMetadata(instruction, {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias,
                                       LLVMContext::MD_invariant_load});
    return access;
  }

  Value* load(Type* loaded, Value* at) {
    return annotate(b.CreateAlignedLoad(loaded, at, alignment, instruction.isVolatile()));
  }

  Value* store(Value* value, Value* at) {
    return annotate(b.CreateAlignedStore(value, at, alignment, instruction.isVolatile()));
  }

  bool canMask(unsigned size) const {
    return isMaskFree() || (b.unit.hasMaskedMoves && size % 4 == 0);
  }

  bool isMaskFree() const { return b.unit.hasMaskRegisters || isWithinReach(); }

  bool isWithinReach() const {
    auto* variable = dyn_cast<GlobalVariable>(getUnderlyingObject(address));
    unsigned space = address->getType()->getPointerAddressSpace();
    bool isOwn = space == passes::Local ||
                 (space == passes::Private && variable && variable->isDeclaration());
    return isOwn && !b.unit.hasMaskRegisters &&
           std::abs(*stride) * b.tile.width() <= ownMemoryReach;
  }

  Value* maskedLoad(Type* run, Value* start, Value* mask) {
    // Nothing reads the inactive lanes, but AVX2 clears them for free.
    Value* inactive = isWithinReach() ? PoisonValue::get(run) : Constant::getNullValue(run);
    return annotateMasked(b.CreateMaskedLoad(run, start, alignment, mask, inactive));
  }

  Value* annotateMasked(Instruction* move) {
    if (isWithinReach()) move->setMetadata(withinReachMetadata, MDNode::get(b.getContext(), {}));
    return annotate(move);
  }

  /// The vector type in which the hardware can gather and scatter these records, if any.
  Type* asOneWord() {
    unsigned size = elements * elementSize;
    if (size != 4 && size != 8) return nullptr;
    return FixedVectorType::get(elements == 1 ? element : b.getIntNTy(8 * size), lanes);
  }

  Access asFoundScattered() const {
    Access found = *this;
    found.likelyIndex = nullptr;
    return found;
  }

  Access asFoundContiguous() const {
    Access found = asFoundScattered();
    found.pattern = AccessPattern::Contiguous;
    found.stride = elements * elementSize;
    return found;
  }

  Value* concatenate(ArrayRef<Value*> values) {
    if (type->isVectorTy()) return concatenateVectors(b, values);
    Value* result = PoisonValue::get(b.wideType(type));
    for (auto [lane, value] : enumerate(values))
      result = b.CreateInsertElement(result, value, lane);
    return result;
  }

  Value* loadHalved() {
    auto scattered = [&] { return asFoundScattered().loadRecords(); };
    if (b.isMasked() || lanes < 4) return scattered();
    auto interleaved = [&] {
      const unsigned half = lanes / 2 * elements;
      auto runFrom = [&](unsigned lane) {
        return load(FixedVectorType::get(element, half), b.at(address, b.lane(part, lane)));
      };
      Value* even = runFrom(0);
      return b.CreateShuffleVector(even, runFrom(1), shuffleMask(2 * half, [&](unsigned i) {
                                     unsigned lane = i / elements;
                                     return lane % 2 * half + lane / 2 * elements + i % elements;
                                   }));
    };
    return b.choose(countsUpInPairs(), interleaved, scattered);
  }

  Value* loadActiveLanes() {
    return b.forEachLane(part, type, false,
                         [&](Lane lane) { return load(type, b.at(address, lane)); });
  }

  Value* loadFrom(ArrayRef<Value*> addresses) {
    // Short vectors travel as one integer each, not element by element.
    Type* word = asOneWord();
    if (!word || elements == 1)
      return concatenate(map_to_vector(addresses, [&](Value* at) { return load(type, at); }));
    Value* words = PoisonValue::get(word);
    for (auto [lane, at] : enumerate(addresses))
      words = b.CreateInsertElement(words, load(word->getScalarType(), at), lane);
    return b.CreateBitCast(words, b.wideType(type));
  }

  void storeActiveLanes(Value* value) {
    b.forEachLane(part, b.getVoidTy(), false, [&](Lane lane) {
      Value* stored = b.at(value, lane);
      return store(stored, b.at(address, lane));
    });
  }

  // A *run* is the contiguous memory of a part's lanes, in the order of addresses.

  Value* runStart() { return stridedAddress(*stride < 0 ? lanes - 1 : 0); }
  /// Whether it lies in one page with an active lane's part of it.
  Value* cannotFault() {
    Value* inPage = b.CreateAnd(b.CreatePtrToInt(runStart(), b.getInt32Ty()), pageSize - 1);
    Value* fits = b.CreateICmpULE(inPage, b.getInt32(pageSize - lanes * elements * elementSize));
    return b.CreateAnd(fits, b.CreateIsNotNull(b.bitsOf(b.mask(part))));
  }
  Value* runMask() { return b.isMasked() ? inLaneOrder(b.mask(part)) : nullptr; }

  /// Its own inverse.
  Value* inLaneOrder(Value* run) {
    if (*stride > 0) return run;
    unsigned size = elementsOf(run->getType()), each = size / lanes;
    return b.CreateShuffleVector(run, shuffleMask(size, [&](unsigned i) {
                                   return (lanes - 1 - i / each) * each + i % each;
                                 }));
  }

  /// The run's type for a masked move, which AVX2 has for whole words only.
  Type* maskedType(Type* run) {
    if (elementSize >= 4 || elements * elementSize % 4 != 0) return run;
    return FixedVectorType::get(b.getInt32Ty(), elementsOf(run) * elementSize / 4);
  }

  Value* spread(Value* mask, Type* run) {
    return b.CreateShuffleVector(mask, createReplicatedMask(elementsOf(run) / lanes, lanes));
  }

  Value* loadRun(Value* start, Type* run, Value* mask) {
    if (!mask) return load(run, start);
    Type* moved = maskedType(run);
    return b.CreateBitCast(maskedLoad(moved, start, spread(mask, moved)), run);
  }

  void storeRun(Value* run, Value* value) {
    Value* start = runStart();
    auto whole = [&] { return store(run, start); };
    auto masked = [&]() -> Value* {
      if (!canMask(elements * elementSize)) return storeActiveLanes(value), nullptr;
      Type* moved = maskedType(run->getType());
      return annotateMasked(b.CreateMaskedStore(b.CreateBitCast(run, moved), start, alignment,
                                                spread(runMask(), moved)));
    };
    // AVX2's masked store takes some 40 micro-operations on AMD's cores.
    if (!b.isMasked() && isStrideKnown())
      cast<Instruction>(whole())->setMetadata(wholeRunMetadata, MDNode::get(b.getContext(), {}));
    else if (!b.isMasked())
      whole();
    else if (isMaskFree())
      masked();
    else
      b.choose(b.allActive(part), whole, masked);
  }

  /// Reads from the first lane's element to the last one's and no further, so the last vector
  /// overlaps the one before it.
  Value* loadSpaced() {
    unsigned spacing = *stride / elementSize, span = (lanes - 1) * spacing + 1;
    unsigned lastStart = span - lanes, count = divideCeil(span, lanes);
    Value* start = stridedAddress(0);
    auto pieces = map_to_vector(seq(count), [&](unsigned i) {
      return load(b.wideType(type), offset(start, std::min(i * lanes, lastStart) * elementSize));
    });
    return b.CreateShuffleVector(concatenateVectors(b, pieces),
                                 shuffleMask(lanes, [&](unsigned lane) {
                                   unsigned i = lane * spacing, inLast = (count - 1) * lanes;
                                   return i < inLast ? i : inLast + i - lastStart;
                                 }));
  }

  Value* loadSpacedMasked() {
    unsigned spacing = *stride / elementSize;
    auto* run = FixedVectorType::get(element, lanes * PowerOf2Ceil(spacing));
    Value* mask = b.mask(part);
    mask = b.CreateShuffleVector(mask, Constant::getNullValue(mask->getType()),
                                 shuffleMask(run->getNumElements(), [&](unsigned i) {
                                   return i % spacing == 0 ? std::min(i / spacing, lanes) : lanes;
                                 }));
    Value* loaded = maskedLoad(run, stridedAddress(0), mask);
    return b.CreateShuffleVector(loaded, createStrideMask(0, spacing, lanes));
  }

  /// Of a vector that was put together element by element.
  std::optional<Fields> fieldsOf(Value* value) {
    if (!isa<InsertElementInst>(value)) return std::nullopt;
    auto sources =
        map_to_vector(seq(elements), [&](unsigned i) { return findScalarElement(value, i); });
    if (is_contained(sources, nullptr)) return std::nullopt;
    return to_vector(map_range(sources, [&](Value* source) { return b.vector(source, part); }));
  }

  Instruction& instruction;
  Type* element;
  unsigned elements, elementSize;
  Align alignment;
  AccessPattern pattern;
};

} // namespace

bool isFieldOfLoad(const Instruction& instruction) {
  if (!isa<ExtractElementInst>(instruction)) return false;
  auto* load = dyn_cast<LoadInst>(instruction.getOperand(0));
  return load && isOnlyTakenApart(*load);
}

void widenLoad(TileBuilder& builder, LoadInst& load) {
  for (Part part : builder.partsOf(&load)) {
    Access access(builder, load, part);
    if (!isOnlyTakenApart(load)) {
      builder.setVector(&load, part, access.loadRecords());
      continue;
    }
    Fields fields = access.loadFields();
    for (User* user : load.users())
      builder.setVector(user, part, fields[cast<ConstantInt>(user->getOperand(1))->getZExtValue()]);
  }
}

void prefetchForNextTile(TileBuilder& builder, LoadInst& load, const Loop* loop) {
  Value* address = load.getPointerOperand();
  int64_t stride = builder.shapes.of(address).stride();
  if (!loop || builder.tile.rows > 1 || load.getPointerAddressSpace() != passes::Global ||
      stride <= 0 || patternOf(load, builder.shapes) != AccessPattern::Contiguous ||
      std::abs(stepIn(*loop, load).value_or(INT32_MAX)) < farStep)
    return;
  Access(builder, load, {})
      .prefetch(std::max<unsigned>(stride * builder.tile.width(), 2 * cacheLine));
}

void widenStore(TileBuilder& builder, StoreInst& store) {
  if (!builder.shapes.isUniform(store.getPointerOperand())) {
    for (Part part : builder.partsOf(&store))
      Access(builder, store, part).store(store.getValueOperand());
    return;
  }
  // The last work-item wins, as if they had run in order.
  for (unsigned row : seq(builder.rowsOf(&store)))
    builder.copy(store, [&](Value* operand) {
      return builder.shapes.isUniform(operand) ? builder.scalar(operand, row)
                                               : builder.at(operand, builder.lastActive(row));
    });
}

} // namespace cruller::vectorizer
