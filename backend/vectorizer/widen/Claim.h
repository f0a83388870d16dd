// Locked instructions wait for their cache lines one after another, and the lines that atomics aim
// at are often in another core's cache. Asking for those of all lanes first lets the waits overlap.
#pragma once

#include "vectorizer/widen/TileBuilder.h"

namespace cruller::vectorizer {

/// Before an instruction that runs in each lane. Does nothing unless that is an atomic update of
/// global memory, or a scalar loop around one.
void claimCacheLines(TileBuilder& b, llvm::Instruction& instruction);

} // namespace cruller::vectorizer
