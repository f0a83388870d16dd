// Finds how far into a function a tile can still be given up and run again from the start.
#pragma once

#include "vectorizer/analysis/BlockOrder.h"

#include <llvm/Analysis/AliasAnalysis.h>

namespace cruller::vectorizer {

/// The first instruction, in block order, that must not run twice; if that is in a loop, the branch
/// into the loop. A plain store may be repeated, unless it overwrites what was read before it.
llvm::Instruction& findPointOfNoReturn(const BlockOrder& order, llvm::AAResults& aliases);

} // namespace cruller::vectorizer
