// Keeps bitwise logic apart from a `select` of its result. For AVX-512, LLVM 22 may join the two in
// a masked `vpternlog` with the wrong truth table (llvm-project issue 157929).
#pragma once

#include <llvm/IR/Function.h>

namespace cruller::cpu {

void fenceLogic(llvm::Function& function);

} // namespace cruller::cpu
