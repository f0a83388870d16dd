// Takes code for full sub-groups. Leaves it knowing that all lanes are active where none has
// branched off, and so without the slow paths of reductions and scans.
#pragma once

#include "passes/Optimizer.h"

namespace cruller::vectorizer {

void foldFullBallots(llvm::Function& function, passes::Optimizer& optimizer, unsigned subGroupSize);

} // namespace cruller::vectorizer
