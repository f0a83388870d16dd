// Takes code that treats borders specially: `if (i < n)`, clamped indices, `i % width`. Leaves the
// code of a tile that lies clear of all borders, with Require markers that give up any other tile.
#pragma once

#include "vectorizer/Tile.h"
#include "vectorizer/analysis/BlockOrder.h"

#include <llvm/Analysis/AliasAnalysis.h>

namespace cruller::vectorizer {

/// Returns the widest tile that will mostly meet the requirements, which is at least `lanes`.
unsigned speculate(const BlockOrder& order, llvm::AAResults& aliases, Orientation orientation,
                   unsigned lanes);

/// Whether later changes to the control flow have put a Require after an effect that cannot be
/// undone.
bool requiresTooLate(const BlockOrder& order, llvm::AAResults& aliases);

} // namespace cruller::vectorizer
