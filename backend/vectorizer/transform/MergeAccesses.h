// Takes work-items that each read or write several neighbouring elements, away from those of the
// next work-item. Leaves one vector access for each such run, to be transposed instead of gathered.
#pragma once

#include "passes/Optimizer.h"
#include "vectorizer/analysis/Accesses.h"

namespace cruller::vectorizer {

/// Unrolls loops in which each work-item walks along a row of its own, so that they hold such runs.
bool unrollRowWalks(llvm::Function& function, passes::Optimizer& optimizer, unsigned dimension);

/// There are limits only with `throughWraps`.
BufferLimits mergeAccesses(const BlockOrder& order, const Shapes& shapes, llvm::AAResults& aliases,
                           bool throughWraps);

} // namespace cruller::vectorizer
