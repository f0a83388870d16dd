// Takes a module with `frem` and LLVM's math intrinsics, as SPIR-V and Clang's __builtin functions
// leave them. Leaves calls of built-ins for those that a code generator would take from libm.
#pragma once

#include <llvm/IR/Module.h>

namespace cruller::builtins {

void lowerMathIntrinsics(llvm::Module& module);

} // namespace cruller::builtins
