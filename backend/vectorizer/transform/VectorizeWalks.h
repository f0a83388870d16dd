// Takes scalar code. Leaves those of its loops that walk along arrays vectorised across their
// iterations, as kernels need that give each of a few work-items a long stretch.
#pragma once

#include "passes/Optimizer.h"

#include <llvm/Analysis/LoopInfo.h>

namespace cruller::vectorizer {

/// Whether each access of this loop stays in place or moves on to the next element, and nothing but
/// a closer look speaks against running its iterations side by side.
bool isWalk(const llvm::Loop& loop);

/// Returns whether any loop was vectorised.
bool vectorizeWalks(llvm::Function& function, passes::Optimizer& optimizer);

} // namespace cruller::vectorizer
