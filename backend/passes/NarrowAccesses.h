// Takes accesses to some elements of a vector in shared memory, for which Clang loads and stores
// all. Leaves ones that keep off the others, which another work-item may be writing.
#pragma once

#include <llvm/IR/Function.h>

namespace cruller::passes {

void narrowStores(llvm::Function& function);

/// Only the checker can tell the difference.
void narrowLoads(llvm::Function& function);

} // namespace cruller::passes
