// Takes code under a test that one lane at most can pass, such as `if (lid == 0)`. Leaves it
// reading that lane's values, so that all of it is uniform and runs as scalar code.
#pragma once

#include "vectorizer/Tile.h"

#include <llvm/IR/Function.h>

namespace cruller::vectorizer {

/// Must precede speculation, whose markers speak of other lanes.
void scalarizeSingleLanes(llvm::Function& function, Orientation orientation);

} // namespace cruller::vectorizer
