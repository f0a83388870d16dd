// Takes the bitwise majorities of a sliding window of three values, as in SHA-2, however they are
// written. Leaves each as `b ^ (a ^ b) & (b ^ c)`, of which the next one reuses `a ^ b`.
#pragma once

#include <llvm/IR/Function.h>

namespace cruller::cpu {

/// For machines without ternary logic. Must follow all optimisation, which would undo it.
void chainMajorities(llvm::Function& function);

} // namespace cruller::cpu
