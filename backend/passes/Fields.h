// How generated code reaches the fields of the records in include/cruller.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cruller::passes {

inline llvm::Value* fieldAt(llvm::IRBuilderBase& builder, llvm::Value* record, size_t offset) {
  return builder.CreatePtrAdd(record, builder.getInt64(offset));
}

inline llvm::Value* loadField(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* record,
                              size_t offset) {
  return builder.CreateLoad(type, fieldAt(builder, record, offset));
}

} // namespace cruller::passes
