#include "vectorizer/widen/LongIntegers.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::vectorizer {
namespace {

Value* multiplyHigh(IRBuilderBase& b, Value* x, Value* y) {
  auto low = [&](Value* v) { return b.CreateAnd(v, UINT32_MAX); };
  auto high = [&](Value* v) { return b.CreateLShr(v, 32); };
  Value *x0 = low(x), *x1 = high(x), *y0 = low(y), *y1 = high(y);
  // None of these sums can overflow.
  Value* carry = high(b.CreateMul(x0, y0));
  Value* first = b.CreateAdd(b.CreateMul(x1, y0), carry);
  Value* cross = b.CreateMul(x0, y1);
  Value* second = b.CreateAdd(cross, low(first));
  Value* top = b.CreateMul(x1, y1);
  top = b.CreateAdd(top, high(first));
  return b.CreateAdd(top, high(second));
}

/// As mul_hi leaves it for unsigned factors.
Value* widenHighProduct(TileBuilder& b, Instruction& result, Part part) {
  std::array<Value*, 2> factors;
  if (!match(&result,
             m_Trunc(m_LShr(m_Mul(m_Value(factors[0]), m_Value(factors[1])), m_SpecificInt(64)))) ||
      !result.getOperand(0)->getType()->isIntegerTy(128))
    return nullptr;
  for (Value*& factor : factors) {
    const APInt* constant;
    if (match(factor, m_APInt(constant)) && constant->isIntN(64))
      factor = b.getInt64(constant->getZExtValue());
    else if (!match(factor, m_ZExt(m_Value(factor))) || factor->getType() != result.getType())
      return nullptr;
  }
  Value* x = b.vector(factors[0], part);
  return multiplyHigh(b, x, b.vector(factors[1], part));
}

/// With the reciprocal rounded down to 64 bits, the quotient falls short by at most 1.
Value* widenUniformDivision(TileBuilder& b, Instruction& division, Part part) {
  const unsigned opcode = division.getOpcode();
  const bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  auto magnitude = [&](Value* v) {
    return isSigned ? b.CreateBinaryIntrinsic(Intrinsic::abs, v, b.getFalse()) : v;
  };
  auto splat = [&](Value* v) { return b.CreateVectorSplat(b.tile.lanes, v); };
  Value *dividend = b.vector(division.getOperand(0), part),
        *divisor = b.scalar(division.getOperand(1), part.row);

  Value *x = magnitude(dividend), *y = magnitude(divisor);
  // A divisor that plainly is not 0 lets this leave the loops around it.
  Value* nonzero = b.CreateBinaryIntrinsic(Intrinsic::umax, b.CreateFreeze(y), b.getInt64(1));
  Value* quotient = multiplyHigh(b, x, splat(b.CreateUDiv(b.getInt64(UINT64_MAX), nonzero)));
  y = splat(y);
  Value* rest = b.CreateSub(x, b.CreateMul(quotient, y));
  Value* isShort = b.CreateICmpUGE(rest, y);

  const bool wantsQuotient = opcode == Instruction::SDiv || opcode == Instruction::UDiv;
  Value* result = wantsQuotient ? b.CreateAdd(quotient, b.CreateZExt(isShort, x->getType()))
                                : b.CreateSelect(isShort, b.CreateSub(rest, y), rest);
  if (!isSigned) return result;
  Value* negative = b.CreateIsNeg(wantsQuotient ? b.CreateXor(dividend, splat(divisor)) : dividend);
  return b.CreateSelect(negative, b.CreateNeg(result), result);
}

} // namespace

Value* widenLongOperation(TileBuilder& b, Instruction& instruction, Part part) {
  // With two of them in a register, the scalar instructions are faster.
  if (!instruction.getType()->isIntegerTy(64) || b.unit.lanes < 8) return nullptr;
  if (!instruction.isIntDivRem()) return widenHighProduct(b, instruction, part);
  Value* divisor = instruction.getOperand(1);
  return b.shapes.isUniform(divisor) && !isa<Constant>(divisor)
             ? widenUniformDivision(b, instruction, part)
             : nullptr;
}

} // namespace cruller::vectorizer
