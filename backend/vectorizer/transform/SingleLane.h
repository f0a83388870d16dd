// Takes code under a test that one lane at most can pass, such as `if (lid == 0)`. Leaves it
// reading that lane's values, so that all of it is uniform and runs as scalar code.
#pragma once

#include "vectorizer/analysis/Shapes.h"

namespace cruller::vectorizer {

void scalarizeSingleLanes(const BlockOrder& order, const Shapes& shapes);

} // namespace cruller::vectorizer
