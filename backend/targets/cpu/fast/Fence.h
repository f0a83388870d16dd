// Keeps the code generator from matching a pattern across a value, at the cost of no instruction.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cruller::cpu {

/// The same vector, of 32- or 64-bit elements, for this user.
inline llvm::Value* fence(llvm::Value* vector, llvm::Instruction& user) {
  llvm::IRBuilder<> builder(&user);
  llvm::Type* type = vector->getType();
  // LLVM has such a fence for floating-point values alone.
  llvm::Type* reals = type->getWithNewType(
      type->getScalarSizeInBits() == 32 ? builder.getFloatTy() : builder.getDoubleTy());
  return builder.CreateBitCast(
      builder.CreateArithmeticFence(builder.CreateBitCast(vector, reals), reals), type);
}

} // namespace cruller::cpu
