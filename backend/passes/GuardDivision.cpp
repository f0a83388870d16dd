#include "passes/GuardDivision.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::passes {
namespace {

// The new divisor depends on the old one alone, so one that all work-items share stays shared.
void guard(BinaryOperator& division) {
  Value* divisor = division.getOperand(1);
  Type* type = division.getType();
  if (match(divisor, m_CheckedInt([](const APInt& c) { return !c.isZero() && !c.isAllOnes(); })))
    return;

  IRBuilder<> builder(&division);
  divisor = builder.CreateFreeze(divisor);
  Constant* one = ConstantInt::get(type, 1);
  if (division.getOpcode() == Instruction::UDiv || division.getOpcode() == Instruction::URem) {
    division.setOperand(1, builder.CreateBinaryIntrinsic(Intrinsic::umax, divisor, one));
    return;
  }

  Value* special = builder.CreateICmpULE(builder.CreateAdd(divisor, one), one);
  division.setOperand(1, builder.CreateSelect(special, one, divisor));
  if (division.getOpcode() == Instruction::SDiv) {
    SmallVector<Use*> uses = to_vector(make_pointer_range(division.uses()));
    Value* negates = builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(type));
    builder.SetInsertPoint(std::next(division.getIterator()));
    builder.SetCurrentDebugLocation(division.getDebugLoc());
    Value* quotient = builder.CreateSelect(negates, builder.CreateNeg(&division), &division);
    for (Use* use : uses) use->set(quotient);
  }
}

} // namespace

void guardDivision(Function& function) {
  for (Instruction& instruction : instructions(function))
    if (instruction.isIntDivRem()) guard(cast<BinaryOperator>(instruction));
}

} // namespace cruller::passes
