// Takes work-items that each read or write several neighbouring elements, away from those of the
// next work-item. Leaves one vector access for each such run, to be transposed instead of gathered.
#pragma once

#include "passes/Optimizer.h"
#include "vectorizer/analysis/Shapes.h"

namespace cruller::vectorizer {

/// Unrolls loops in which each work-item walks along a row of its own, so that they hold such runs.
bool unrollRowWalks(llvm::Function& function, passes::Optimizer& optimizer, unsigned dimension);

/// Returns the size that buffers must stay below. It is unlimited unless `throughWraps`.
uint64_t mergeAccesses(const BlockOrder& order, const Shapes& shapes, llvm::AAResults& aliases,
                       bool throughWraps);

} // namespace cruller::vectorizer
