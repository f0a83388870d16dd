// llvm-spirv has types of its own for samplers, events and the like: pointers into other address
// spaces than the library's.
#pragma once

#include <llvm/IR/Function.h>

namespace cruller::builtins {

/// Makes all calls of a declaration fit `type`, and returns the declaration that takes its place.
/// That is the same one where the two types differ in more than such pointers.
llvm::Function* adaptCalls(llvm::Function& declaration, llvm::FunctionType* type);

} // namespace cruller::builtins
