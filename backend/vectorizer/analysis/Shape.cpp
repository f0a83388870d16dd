#include "vectorizer/analysis/Shape.h"

#include "vectorizer/Tile.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::vectorizer {
namespace {

using ShapeOf = function_ref<Shape(const Value*)>;

uint64_t magnitude(int64_t value) { return value < 0 ? -uint64_t(value) : value; }

/// Strides are computed modulo 2^64, and then brought to the width of their value.
Shape make(uint64_t stride, unsigned bits, unsigned width) {
  int64_t step = SignExtend64(stride, width);
  if (bits >= width) return Shape::strided(step);
  // A value that wraps in most tiles has no useful stride.
  bool useful = step != 0 && magnitude(step) <= (uint64_t(1) << bits) / maxTileWidth;
  return useful ? Shape::strided(step, bits) : Shape::varying();
}

Shape sum(Shape a, Shape b, unsigned width) {
  if (!a.isStrided() || !b.isStrided()) return Shape::varying();
  return make(uint64_t(a.stride()) + b.stride(), std::min(a.bits(), b.bits()), width);
}

Shape scaled(Shape a, uint64_t factor, unsigned width) {
  if (!a.isStrided()) return Shape::varying();
  return make(a.stride() * factor, a.bits() + countr_zero(factor), width);
}

/// Of a value of which only the low `kept` bits carry over.
Shape lowBits(Shape a, unsigned kept, unsigned width) {
  if (!a.isStrided() || a.isUniform()) return a;
  return make(a.stride(), std::min(a.bits(), kept), width);
}

bool strideIsMultipleOf(Shape a, unsigned log2) {
  return a.isStrided() && unsigned(countr_zero(uint64_t(a.stride()))) >= log2;
}

unsigned widthOf(const Type* type) { return type->isPointerTy() ? 64 : type->getIntegerBitWidth(); }

Shape ofAddress(const GEPOperator& address, const DataLayout& layout, ShapeOf shapeOf) {
  SmallMapVector<Value*, APInt, 4> indices;
  APInt constant(64, 0);
  if (!address.collectOffset(layout, 64, indices, constant)) return Shape::varying();
  Shape shape = shapeOf(address.getPointerOperand());
  for (auto& [index, scale] : indices) {
    Shape extended = lowBits(shapeOf(index), widthOf(index->getType()), 64);
    shape = sum(shape, scaled(extended, scale.getZExtValue(), 64), 64);
  }
  return shape;
}

Shape ofBinary(const BinaryOperator& operation, ShapeOf shapeOf) {
  unsigned width = widthOf(operation.getType());
  Shape left = shapeOf(operation.getOperand(0)), right = shapeOf(operation.getOperand(1));
  if (match(&operation, m_AddLike(m_Value(), m_Value()))) return sum(left, right, width);
  if (operation.getOpcode() == Instruction::Sub) return sum(left, scaled(right, -1, width), width);

  const APInt* constant;
  if (!match(operation.getOperand(1), m_APInt(constant))) return Shape::varying();
  uint64_t amount = constant->getZExtValue();
  switch (operation.getOpcode()) {
  case Instruction::Mul: return scaled(left, amount, width);
  case Instruction::Shl:
    if (amount < width) return scaled(left, uint64_t(1) << amount, width);
    break;
  case Instruction::Xor:
    if (constant->isAllOnes()) return scaled(left, -1, width);
    break;
  case Instruction::AShr:
  case Instruction::LShr:
    if (unsigned bits = std::min(left.bits(), width);
        amount < bits && strideIsMultipleOf(left, amount))
      return make(left.stride() >> amount, bits - amount, width);
    break;
  case Instruction::And:
    if (unsigned low, length; constant->isShiftedMask(low, length) && strideIsMultipleOf(left, low))
      return lowBits(left, low + length, width);
    break;
  default: break;
  }
  return Shape::varying();
}

bool canBeStrided(const Type* type) {
  return type->isPointerTy() || (type->isIntegerTy() && widthOf(type) >= 8 && widthOf(type) <= 64);
}

} // namespace

Shape Shape::meet(Shape other) const {
  if (!isKnown()) return other;
  if (!other.isKnown()) return *this;
  if (isVarying() || other.isVarying() || step != other.step) return varying();
  return strided(step, std::min(validBits, other.validBits));
}

raw_ostream& operator<<(raw_ostream& out, Shape shape) {
  if (shape.isUniform()) return out << "uniform";
  if (!shape.isStrided()) return out << "varying";
  out << "stride " << shape.stride();
  return shape.isExact() ? out : out << " in " << shape.bits() << " bits";
}

unsigned elementsOf(const Type* type) {
  auto* vector = dyn_cast<FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

Shape propagate(const Instruction& instruction, ShapeOf shapeOf) {
  if (!canBeStrided(instruction.getType())) return Shape::varying();
  if (auto* operation = dyn_cast<BinaryOperator>(&instruction))
    return ofBinary(*operation, shapeOf);

  const Value* first = instruction.getOperand(0);
  switch (instruction.getOpcode()) {
  case Instruction::GetElementPtr:
    return ofAddress(cast<GEPOperator>(instruction), instruction.getDataLayout(), shapeOf);
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
  case Instruction::PtrToInt:
  case Instruction::IntToPtr:
  case Instruction::AddrSpaceCast:
  case Instruction::Freeze:
    if (!canBeStrided(first->getType())) break;
    return lowBits(shapeOf(first), widthOf(first->getType()), widthOf(instruction.getType()));
  case Instruction::Select:
    if (!shapeOf(first).isUniform()) break;
    return shapeOf(instruction.getOperand(1)).meet(shapeOf(instruction.getOperand(2)));
  default: break;
  }
  return Shape::varying();
}

std::optional<int64_t> trustedStride(Shape address) {
  bool trusted =
      address.isExact() || (address.isStrided() && address.bits() >= trustedAddressBits &&
                            magnitude(address.stride()) < trustedAddressSpan / maxTileWidth);
  return trusted ? std::optional(address.stride()) : std::nullopt;
}

} // namespace cruller::vectorizer
