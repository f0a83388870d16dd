// Replaces an operation on scalars or vectors by instructions for each element.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cruller::nvptx {

/// `element(builder, x, y)` makes one element of the result from those of the first `operandCount`
/// operands. With one of those, `y` is null.
void replaceEachElement(llvm::Instruction& operation, unsigned operandCount, auto element) {
  llvm::IRBuilder<> builder(&operation);
  llvm::Value* x = operation.getOperand(0);
  llvm::Value* y = operandCount > 1 ? operation.getOperand(1) : nullptr;
  llvm::Value* result = llvm::PoisonValue::get(operation.getType());
  if (auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(operation.getType())) {
    for (uint64_t i = 0; i < vector->getNumElements(); ++i) {
      llvm::Value* part = element(builder, builder.CreateExtractElement(x, i),
                                  y ? builder.CreateExtractElement(y, i) : nullptr);
      result = builder.CreateInsertElement(result, part, i);
    }
  } else {
    result = element(builder, x, y);
  }
  operation.replaceAllUsesWith(result);
  operation.eraseFromParent();
}

} // namespace cruller::nvptx
