#include "targets/cpu/fast/NarrowProducts.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cruller::cpu {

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
    if (!isSigned && !all_of(product.operands(), isUnsignedShort)) continue;

    IRBuilder<> builder(&product);
    Value* left = builder.CreateTrunc(product.getOperand(0), type->getWithNewBitWidth(32));
    Value* narrow =
        builder.CreateMul(left, builder.CreateTrunc(product.getOperand(1), left->getType()));
    product.replaceAllUsesWith(builder.CreateIntCast(narrow, type, isSigned));
    product.eraseFromParent();
  }
}

} // namespace cruller::cpu
