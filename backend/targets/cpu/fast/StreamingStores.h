// Takes a kernel that fills a buffer from end to end without reading it. Leaves stores that bypass
// the cache when the output is too large to stay there, which saves fetching each line only to
// overwrite it.
#pragma once

#include <llvm/IR/Function.h>

namespace cruller::cpu {

/// In a vectorised function of a full tile: marks the stores to arguments that are only written,
/// with whole vectors, if it does little else.
void markStreamingStores(llvm::Function& interior, unsigned tileSize);

/// In the group function, after all optimisation.
void lowerStreamingStores(llvm::Function& group);

} // namespace cruller::cpu
