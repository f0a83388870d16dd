// Takes vectors of i1 that live across blocks. Leaves them as vectors of i32, which is what AVX2's
// compares give and its blends take; LLVM would pack them into 16-bit lanes at every boundary.
#pragma once

#include <llvm/IR/Function.h>

namespace cruller::vectorizer {

/// Must follow all optimisation, which would undo it.
void widenMasks(llvm::Function& function);

} // namespace cruller::vectorizer
