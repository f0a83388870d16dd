// The operations that the built-in library leaves to the target: calls to functions named
// __cruller_*, which each target and form lowers in its own way.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace cruller::passes {

/// Address spaces as the front end numbers them.
enum AddressSpace : unsigned { Private = 0, Global = 1, Constant = 2, Local = 3, Generic = 4 };

enum class Primitive {
  // size_t (uint dimension), where the dimension is a constant below 3.
  GlobalId,
  LocalId,
  GroupId,
  GlobalOffset,
  GlobalSize,
  LocalSize,
  EnqueuedLocalSize,
  GroupCount,

  WorkDim,      ///< uint (void)
  PrintfBuffer, ///< global abi::PrintfBuffer* (void)
  LocalMemory,  ///< local char* (void): the start of the group's local memory.
  Barrier,      ///< void (void): a work-group barrier that fences all memory.
};

std::optional<Primitive> primitiveOf(const llvm::Function& function);

/// Which primitive this value is a call to, if any.
std::optional<Primitive> primitiveOf(const llvm::Value* value);

/// The dimension that a call to a work-item primitive asks for.
unsigned dimensionOf(const llvm::Value* call);

llvm::Function& declare(llvm::Module& module, Primitive primitive);

llvm::CallInst* emit(llvm::IRBuilderBase& builder, Primitive primitive, unsigned dimension = 0);

} // namespace cruller::passes
