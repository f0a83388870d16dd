// Takes a kernel whose barriers each begin a block. Leaves one in which no value crosses a barrier:
// a cheap one is computed again, a uniform one is kept once, and any other is kept for each
// work-item.
#pragma once

#include "targets/cpu/fast/Storage.h"
#include "vectorizer/analysis/Shapes.h"

namespace cruller::cpu {

/// `resumptions` are the blocks that follow the barriers, and `shapes` those across the whole
/// group.
void carryLiveValues(llvm::ArrayRef<llvm::BasicBlock*> resumptions,
                     const vectorizer::Shapes& shapes, Storage& storage);

/// Drops the saves of values that a region has only read back.
void dropUnchangedSaves(llvm::Function& region);

} // namespace cruller::cpu
