// Takes a flattened kernel, whose one argument is its abi::checked::Item.
// Leaves one in which an object travels with each pointer and a shadow with each value, and which
// goes through the runtime's hooks for each access that is not right on its face.
#pragma once

#include "checker/Flatten.h"
#include "checker/Tables.h"

namespace cruller::checker {

/// The pointers that are known to be the start of one of the tables' shared variables.
using Roots = llvm::DenseMap<const llvm::Value*, unsigned>;

/// `driver` is the index of the variable that stands for the driver's memory.
void instrument(llvm::Function& entry, const Flattener& flattener, Tables& tables,
                const Roots& roots, unsigned driver);

llvm::Value* offsetBy(llvm::IRBuilderBase& builder, llvm::Value* pointer, uint64_t bytes);
llvm::Value* loadField(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* record,
                       size_t offset);
/// The abi::checked::Object of a shared variable.
llvm::Value* sharedObject(llvm::IRBuilderBase& builder, llvm::Value* item, unsigned index);

} // namespace cruller::checker
