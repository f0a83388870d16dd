#include "targets/cpu/fast/NarrowProducts.h"

#include "targets/cpu/fast/Fence.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::cpu {

namespace {

/// Whether it is soon cut to 16 bits or fewer.
bool endsShort(const User* value, unsigned depth = 4) {
  if (value->getType()->isIntOrIntVectorTy() && value->getType()->getScalarSizeInBits() <= 16)
    return isa<TruncInst>(value);
  return depth > 0 && isa<BinaryOperator, CastInst, SelectInst, ShuffleVectorInst>(value) &&
         any_of(value->users(), [&](const User* user) { return endsShort(user, depth - 1); });
}

/// The code generator may find that the factors are short where ValueTracking cannot.
void hideFromShifts(Instruction& product) {
  for (User* user : to_vector(product.users()))
    if (const APInt* bits;
        match(user, m_Shr(m_Specific(&product), m_APInt(bits))) && bits->ugt(16) && endsShort(user))
      user->setOperand(0, fence(&product, *cast<Instruction>(user)));
}

} // namespace

void narrowProducts(Function& function) {
  const DataLayout& layout = function.getDataLayout();
  auto isShort = [&](Value* v) { return ComputeMaxSignificantBits(v, layout) <= 16; };
  auto isUnsignedShort = [&](Value* v) {
    return computeKnownBits(v, layout).countMaxActiveBits() <= 16;
  };

  for (Instruction& product : make_early_inc_range(instructions(function))) {
    Type* type = product.getType();
    if (product.getOpcode() != Instruction::Mul || !type->isVectorTy() ||
        !type->isIntOrIntVectorTy(64))
      continue;
    bool isSigned = all_of(product.operands(), isShort);
    if (!isSigned && !all_of(product.operands(), isUnsignedShort)) {
      hideFromShifts(product);
      continue;
    }

    IRBuilder<> builder(&product);
    Value* left = builder.CreateTrunc(product.getOperand(0), type->getWithNewBitWidth(32));
    Value* narrow =
        builder.CreateMul(left, builder.CreateTrunc(product.getOperand(1), left->getType()));
    product.replaceAllUsesWith(builder.CreateIntCast(narrow, type, isSigned));
    product.eraseFromParent();
  }
}

} // namespace cruller::cpu
