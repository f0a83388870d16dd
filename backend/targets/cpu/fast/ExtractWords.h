// Takes vectors of narrow integers that are taken apart, as a gather's indices are. Leaves them
// moved to scalar registers 64 bits at a time, since those moves limit a gather and the shifts are
// free.
#pragma once

#include <llvm/IR/Function.h>

namespace cruller::cpu {

/// Must follow all optimisation, which would undo it.
void extractWords(llvm::Function& function);

} // namespace cruller::cpu
