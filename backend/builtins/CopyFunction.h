// Moves code between the library's modules and a program's.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Function.h>

namespace cruller::builtins {

/// Gives `to` the body and attributes of `from`, which lies in another module, and a copy of each
/// table that it reads. Intrinsics and primitives are declared; `resolve` supplies other callees.
void copyFunction(llvm::Function& from, llvm::Function& to,
                  llvm::function_ref<llvm::Function*(llvm::Function& callee)> resolve);

} // namespace cruller::builtins
