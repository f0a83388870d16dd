// Runs InstCombine on code that has masked loads. Left to itself, that of LLVM 22 moves such a load
// to a later `select` on its mask, whatever has been stored in between (llvm-project issue 215453).
#pragma once

#include "passes/Optimizer.h"

namespace cruller::cpu {

void combineVectors(llvm::Function& function, passes::Optimizer& optimizer);

} // namespace cruller::cpu
