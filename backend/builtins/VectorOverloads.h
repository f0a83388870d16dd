// Most vector overloads do for each element what the scalar one does. The library stores only the
// scalar one, and the others are derived from it when a program asks for them.
#pragma once

#include <llvm/IR/Function.h>

namespace cruller::builtins {

/// Whether the result and some parameters of `vector` are vectors of one width, and the types are
/// otherwise the same.
bool isVectorOverloadOf(llvm::FunctionType* vector, llvm::FunctionType* scalar);

/// Gives `vector` a body: the instructions of `scalar` on vectors if that is straight-line
/// arithmetic, or else one call for each element. Scalar arguments apply to all elements.
void deriveVectorOverload(llvm::Function& vector, llvm::Function& scalar,
                          llvm::StringRef scalarSignature);

} // namespace cruller::builtins
