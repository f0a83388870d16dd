// Takes a function with divergent branches. Leaves one whose branches are all uniform, and whose
// blocks say with an Active marker which lanes run them. No block with effects runs for no lane.
#pragma once

#include "vectorizer/analysis/Shapes.h"

namespace cruller::vectorizer {

/// If `partialTile`, the function starts with only the Present lanes active.
void linearize(const BlockOrder& order, const Shapes& shapes, bool partialTile);

} // namespace cruller::vectorizer
