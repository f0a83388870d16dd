// Widens an access whose lanes lie far apart while its rows lie side by side, as in a
// transposition. Each lane moves a block for several rows at once.
#pragma once

#include "vectorizer/widen/TileBuilder.h"

namespace cruller::vectorizer {

/// `rows` is the access's rowsPerBlock, and divides those of the tile. All lanes must be active.
void widenColumns(TileBuilder& builder, llvm::Instruction& access, unsigned rows);

} // namespace cruller::vectorizer
