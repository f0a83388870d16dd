#include "vectorizer/analysis/Accesses.h"

#include "passes/Primitives.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::vectorizer {
namespace {

/// In elements, from one lane to the next.
constexpr int64_t widestSpacing = 4;

constexpr unsigned deepestSum = 10;

/// How many values are followed back from an index.
constexpr unsigned mostSources = 32;

Value* onlyDifferingOperand(const Instruction& instruction, const Shapes& shapes) {
  return find_singleton<Value>(instruction.operands(), [&](Value* operand, bool) {
    return shapes.isUniform(operand) ? nullptr : operand;
  });
}

bool mayCountUp(const Value* value, const Shapes& shapes, SmallPtrSetImpl<const Value*>& seen) {
  if (Shape shape = shapes.of(value); shape.isStrided()) return shape.stride() == 1;
  if (seen.size() > mostSources || !seen.insert(value).second) return false;

  const auto& instruction = *cast<Instruction>(value);
  auto follows = [&](const Value* operand) { return mayCountUp(operand, shapes, seen); };
  // Where indices are taken on trust, one that is cut to 32 bits and extended again is strided.
  if (const Value* whole;
      !shapes.trustsIndices() &&
      (match(value, m_AShr(m_Shl(m_Value(whole), m_SpecificInt(32)), m_SpecificInt(32))) ||
       match(value, m_And(m_Value(whole), m_SpecificInt(UINT32_MAX)))))
    return follows(whole);
  switch (instruction.getOpcode()) {
  case Instruction::Load:
    // One index for each work-item may name its neighbour in a grid; a list of them seldom does.
    return value->getType()->isIntegerTy(32) &&
           !shapes.loops().getLoopFor(instruction.getParent()) &&
           patternOf(instruction, shapes) == AccessPattern::Contiguous;
  case Instruction::Select:
    return follows(instruction.getOperand(1)) || follows(instruction.getOperand(2));
  case Instruction::Mul: // By an increment that is 1 unless the caller says otherwise.
  case Instruction::And:
  case Instruction::Xor:
    return any_of(instruction.operands(),
                  [&](const Value* v) { return shapes.isUniform(v) && !isa<Constant>(v); }) &&
           any_of(instruction.operands(),
                  [&](const Value* v) { return shapes.of(v).stride() == 1; });
  case Instruction::URem:
  case Instruction::SRem:
    return !isa<LoadInst>(instruction.getOperand(0)) && follows(instruction.getOperand(0));
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Or:
  case Instruction::FAdd:
  case Instruction::Freeze:
  case Instruction::PHI: return any_of(instruction.operands(), follows);
  default:
    bool passesOn = isa<CastInst, MinMaxIntrinsic>(instruction) ||
                    match(value, m_Intrinsic<Intrinsic::floor>()) ||
                    match(value, m_Intrinsic<Intrinsic::abs>());
    return passesOn && any_of(instruction.operands(), follows);
  }
}

} // namespace

AccessPattern patternOf(const Instruction& access, const Shapes& shapes) {
  std::optional<int64_t> stride = trustedStride(shapes.of(getLoadStorePointerOperand(&access)));
  if (!stride) return AccessPattern::Scattered;
  if (*stride == 0) return AccessPattern::Uniform;
  Type* type = getLoadStoreType(&access);
  int64_t size = access.getDataLayout().getTypeStoreSize(type);
  if (*stride == size || *stride == -size) return AccessPattern::Contiguous;
  bool spaced = isa<LoadInst>(access) && !type->isVectorTy() && *stride > 0 &&
                *stride % size == 0 && *stride / size <= widestSpacing;
  return spaced ? AccessPattern::Spaced : AccessPattern::Scattered;
}

unsigned rowsPerBlock(const Instruction& access, const Shapes& alongLanes,
                      const Shapes& alongRows) {
  const uint64_t bits = getLoadStoreType(&access)->getPrimitiveSizeInBits();
  const bool fits = (bits == 32 || bits == 64) && !getLoadStoreType(&access)->isVectorTy() &&
                    !access.isVolatile() && !alongLanes.isPartial(access.getParent());
  return fits && patternOf(access, alongLanes) == AccessPattern::Scattered &&
                 trustedStride(alongRows.of(getLoadStorePointerOperand(&access))) ==
                     int64_t(bits / 8)
             ? 128 / bits
             : 0;
}

std::optional<IndexedAddress> asIndexed(const Value* address, const Shapes& shapes) {
  std::optional<IndexedAddress> found;
  while (!shapes.isUniform(address)) {
    auto* step = dyn_cast<GetElementPtrInst>(address);
    SmallMapVector<Value*, APInt, 4> indices;
    APInt constant(64, 0);
    if (!step || !step->collectOffset(step->getDataLayout(), 64, indices, constant))
      return std::nullopt;
    for (auto& [index, scale] : indices) {
      if (shapes.isUniform(index)) continue;
      if (found) return std::nullopt;
      found = {index, scale.getSExtValue(), step->isInBounds()};
    }
    address = step->getPointerOperand();
  }
  return found;
}

bool isHalved(const Value* index, const Shapes& shapes) {
  for (const Instruction* step; (step = dyn_cast_if_present<Instruction>(index));) {
    const Value* doubled;
    if (match(step, m_CombineOr(m_Shr(m_Value(doubled), m_One()),
                                m_IDiv(m_Value(doubled), m_SpecificInt(2))))) {
      SmallPtrSet<const Value*, 16> seen;
      return mayCountUp(doubled, shapes, seen);
    }
    bool passesOn = isa<CastInst, MinMaxIntrinsic>(step) ||
                    match(step, m_AddLike(m_Value(), m_Value())) ||
                    match(step, m_And(m_Value(), m_LowBitMask()));
    index = passesOn ? onlyDifferingOperand(*step, shapes) : nullptr;
  }
  return false;
}

Value* likelyContiguousIndex(const Instruction& access, const Shapes& shapes) {
  std::optional<IndexedAddress> address = asIndexed(getLoadStorePointerOperand(&access), shapes);
  int64_t size = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
  if (!address || address->scale != size) return nullptr;

  Value *index = address->index, *narrow;
  if (shapes.trustsIndices() && match(index, m_ZExtOrSExt(m_Value(narrow)))) index = narrow;
  unsigned leastBits = shapes.trustsIndices() ? trustedAddressBits : Shape::allBits;
  SmallPtrSet<const Value*, 16> seen;
  return index->getType()->getIntegerBitWidth() >= leastBits &&
                 (mayCountUp(index, shapes, seen) ||
                  (isa<LoadInst>(access) && isHalved(index, shapes)))
             ? index
             : nullptr;
}

Value* independentIndex(Value* address, const Shapes& shapes) {
  Value* index = address;
  while (isa<GetElementPtrInst, SExtInst, ZExtInst>(index) ||
         match(index, m_AddLike(m_Value(), m_Value()))) {
    Value* inner = onlyDifferingOperand(*cast<Instruction>(index), shapes);
    if (!inner || (inner->getType()->isIntegerTy() && inner->getType()->getIntegerBitWidth() < 32))
      break;
    index = inner;
  }
  if (!index->getType()->isIntegerTy(32)) return nullptr;

  SetVector<const Value*> sources;
  sources.insert(index);
  for (size_t i = 0; i < sources.size(); ++i) {
    if (!shapes.of(sources[i]).isVarying()) continue;
    auto* source = cast<Instruction>(sources[i]);
    if (i > mostSources ||
        (isa<PHINode>(source) && shapes.loops().isLoopHeader(source->getParent())))
      return nullptr;
    sources.insert_range(source->operand_values());
  }
  return index;
}

LinearAddress::LinearAddress(Value* address, const DataLayout& layout, bool throughWraps)
    : layout(&layout), throughWraps(throughWraps) {
  add(address, 1, Extension::None, Shape::allBits, deepestSum);
}

void LinearAddress::add(Value* value, uint64_t scale, Extension extension, unsigned bitsIfWraps,
                        unsigned depth) {
  auto extended = [&](const APInt& c) {
    return extension == Extension::Unsigned ? c.getZExtValue() : uint64_t(c.getSExtValue());
  };
  auto addOperand = [&](Value* operand, uint64_t factor) {
    add(operand, scale * factor, extension, bitsIfWraps, depth - 1);
  };
  auto addExtended = [&](Value* narrow, uint64_t factor, Extension how) {
    unsigned width = narrow->getType()->getIntegerBitWidth();
    add(narrow, factor, width == 64 ? Extension::None : how,
        std::min(Shape::allBits, width + countr_zero(factor)), depth - 1);
  };
  // Whether the extension may be moved to the operands.
  auto distributes = [&] {
    auto* operation = dyn_cast<OverflowingBinaryOperator>(value);
    if (extension == Extension::None || !operation) return true;
    if (extension == Extension::Signed ? operation->hasNoSignedWrap()
                                       : operation->hasNoUnsignedWrap())
      return true;
    if (!throughWraps || bitsIfWraps < trustedAddressBits) return false;
    bits = std::min(bits, bitsIfWraps);
    return true;
  };

  Value *left, *right;
  const APInt* c;
  SmallMapVector<Value*, APInt, 4> indices;
  APInt offset(64, 0);
  if (match(value, m_APInt(c))) {
    // As an addend that wraps, 0xffffffff means -1.
    constant += scale * (bits <= bitsIfWraps && throughWraps ? c->getSExtValue() : extended(*c));
  } else if (depth == 0) {
    terms[{value, extension}] += scale;
  } else if (auto* address = dyn_cast<GEPOperator>(value);
             address && address->collectOffset(*layout, 64, indices, offset)) {
    addOperand(address->getPointerOperand(), 1);
    constant += offset.getSExtValue();
    for (auto& [index, factor] : indices)
      addExtended(index, factor.getZExtValue(), Extension::Signed);
  } else if (extension == Extension::None && match(value, m_SExtLike(m_Value(left)))) {
    addExtended(left, scale, Extension::Signed);
  } else if (extension == Extension::None && match(value, m_ZExt(m_Value(left)))) {
    addExtended(left, scale, Extension::Unsigned);
  } else if (match(value, m_AddLike(m_Value(left), m_Value(right))) && distributes()) {
    addOperand(left, 1);
    addOperand(right, 1);
  } else if (match(value, m_Mul(m_Value(left), m_APInt(c))) && distributes()) {
    addOperand(left, extended(*c));
  } else if (match(value, m_Shl(m_Value(left), m_APInt(c))) && c->ult(32) && distributes()) {
    addOperand(left, uint64_t(1) << c->getZExtValue());
  } else {
    terms[{value, extension}] += scale;
  }
}

std::optional<int64_t> stepIn(const Loop& loop, Instruction& access) {
  int64_t step = 0;
  LinearAddress address(getLoadStorePointerOperand(&access), access.getDataLayout(), true);
  for (auto [term, scale] : address.terms) {
    if (loop.isLoopInvariant(term.first)) continue;
    auto* counter = dyn_cast<PHINode>(term.first);
    if (!counter || counter->getParent() != loop.getHeader() || !loop.getLoopLatch())
      return std::nullopt;
    Value* next = counter->getIncomingValueForBlock(loop.getLoopLatch());
    const APInt* increment;
    APInt bytes(64, 0);
    if (match(next, m_Add(m_Specific(counter), m_APInt(increment))))
      step += scale * increment->getSExtValue();
    else if (next->getType()->isPointerTy() && next->stripAndAccumulateConstantOffsets(
                                                   access.getDataLayout(), bytes, true) == counter)
      step += bytes.getSExtValue();
    else
      return std::nullopt;
  }
  return step;
}

void BufferLimits::rely(const Instruction& access, unsigned bits) {
  // Local and private objects are far too small for an index to wrap inside them.
  unsigned space = getLoadStoreAddressSpace(&access);
  if (bits >= Shape::allBits - 1 || space == passes::Local || space == passes::Private) return;
  const Value* object = getUnderlyingObject(getLoadStorePointerOperand(&access), 0);
  if (auto* argument = dyn_cast<Argument>(object)) return lower(argument->getArgNo(), bits);
  if (isa<GlobalVariable>(object)) return;
  for (unsigned argument : seq<unsigned>(access.getFunction()->arg_size())) lower(argument, bits);
  lower(anyObject, bits);
}

void BufferLimits::include(const BufferLimits& other) {
  for (auto [argument, bits] : other.bitsByArgument) lower(argument, bits);
}

void BufferLimits::lower(unsigned argument, unsigned bits) {
  unsigned& least = bitsByArgument.try_emplace(argument, bits).first->second;
  least = std::min(least, bits);
}

std::optional<uint64_t> BufferLimits::of(unsigned argument) const {
  auto found = bitsByArgument.find(argument);
  if (found == bitsByArgument.end()) return std::nullopt;
  return (uint64_t(1) << found->second) - trustedAddressSpan;
}

} // namespace cruller::vectorizer
