#include "targets/nvptx/Reciprocals.h"

#include "cruller/Grid.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::nvptx {
namespace {

/// Looks through what passes::guardDivision has put around the argument.
std::optional<binary::Divisor> divisorOf(Instruction& division) {
  if (!division.isIntDivRem() || !division.getType()->isIntegerTy(32)) return std::nullopt;
  const bool isSigned = is_contained({Instruction::SDiv, Instruction::SRem}, division.getOpcode());
  Value* given = nullptr;
  auto isSpecial =
      m_SpecificICmp(ICmpInst::ICMP_ULT, m_Add(m_Value(given), m_One()), m_SpecificInt(2));
  const bool isGuarded =
      isSigned ? match(division.getOperand(1), m_Select(isSpecial, m_One(), m_Deferred(given)))
               : match(division.getOperand(1), m_UMax(m_Value(given), m_One()));
  if (!isGuarded || !isa<Argument>(given)) return std::nullopt;
  return binary::Divisor{cast<Argument>(given)->getArgNo(), isSigned};
}

Value* multiply(IRBuilderBase& builder, Value* dividend, Value* reciprocal) {
  Type *word = builder.getInt32Ty(), *wide = builder.getInt64Ty();
  auto field = [&](Type* type, size_t offset) {
    return builder.CreateLoad(type, builder.CreatePtrAdd(reciprocal, builder.getInt64(offset)));
  };
  Value* product = builder.CreateNUWMul(
      builder.CreateZExt(dividend, wide),
      builder.CreateZExt(field(word, offsetof(abi::Reciprocal, factor)), wide));
  Value* sum = builder.CreateAdd(product, field(wide, offsetof(abi::Reciprocal, addend)));
  return builder.CreateLShr(builder.CreateTrunc(builder.CreateLShr(sum, 32), word),
                            field(word, offsetof(abi::Reciprocal, shift)));
}

Value* rewrite(Instruction& division, bool isSigned, Value* reciprocal) {
  IRBuilder<> builder(&division);
  Value *dividend = division.getOperand(0), *divisor = division.getOperand(1);
  Value* quotient = nullptr;
  if (isSigned) {
    Value* size = builder.CreateBinaryIntrinsic(Intrinsic::abs, dividend, builder.getFalse());
    quotient = multiply(builder, size, reciprocal);
    quotient = builder.CreateSelect(builder.CreateIsNeg(builder.CreateXor(dividend, divisor)),
                                    builder.CreateNeg(quotient), quotient);
  } else {
    quotient = multiply(builder, dividend, reciprocal);
  }
  if (is_contained({Instruction::SDiv, Instruction::UDiv}, division.getOpcode())) return quotient;
  return builder.CreateSub(dividend, builder.CreateMul(quotient, divisor));
}

} // namespace

std::vector<binary::Divisor> useReciprocals(Function& kernel, ExtraParameters& extra) {
  std::vector<binary::Divisor> divisors;
  SmallVector<Value*> reciprocals;
  for (Instruction& division : make_early_inc_range(instructions(kernel))) {
    std::optional<binary::Divisor> divisor = divisorOf(division);
    if (!divisor) continue;
    const size_t index = find(divisors, *divisor) - divisors.begin();
    if (index == divisors.size()) {
      Value* reciprocal = extra.addRecord(kernel.getContext(), sizeof(abi::Reciprocal));
      if (!reciprocal) continue;
      divisors.push_back(*divisor);
      reciprocals.push_back(reciprocal);
    }
    division.replaceAllUsesWith(rewrite(division, divisor->isSigned, reciprocals[index]));
    division.eraseFromParent();
  }
  return divisors;
}

} // namespace cruller::nvptx
