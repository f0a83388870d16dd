// Atomic operations as x86 does them best.
#pragma once

#include <llvm/IR/Function.h>

namespace cruller::cpu {

/// Before vectorisation. Loads and stores become volatile ones between fences, which can be
/// widened: x86 never tears an aligned element of a vector, and one fence then serves all lanes.
/// Subtractions become additions, which lanes can share.
void prepareAtomics(llvm::Function& function);

/// After it, since the test would look like a spin lock's. A relaxed update that would change
/// nothing, as most minima and maxima do, becomes a load and leaves the cache line shared.
void skipIdleUpdates(llvm::Function& function);

} // namespace cruller::cpu
