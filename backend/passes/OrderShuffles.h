// Mends what SROA of LLVM 22 leaves of a vector that was stored in pieces, the last piece not last:
// shuffles that come before their operands (llvm-project pull request 189680).
#pragma once

#include <llvm/IR/PassInstrumentation.h>

namespace cruller::passes {

/// Applies to the pipelines of a PassBuilder that has these callbacks.
void orderShufflesAfterSroa(llvm::PassInstrumentationCallbacks& callbacks);

} // namespace cruller::passes
