// Takes code for full sub-groups. Leaves it knowing their size, and that all lanes are active where
// none has branched off. So loops over lanes unroll, and reductions and scans lose their slow
// paths.
#pragma once

#include "passes/Optimizer.h"

namespace cruller::vectorizer {

void foldFullBallots(llvm::Function& function, passes::Optimizer& optimizer, unsigned subGroupSize);

} // namespace cruller::vectorizer
