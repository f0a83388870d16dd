// Takes loop counters that start differently in each work-item but advance alike. Leaves each as
// its start plus a uniform counter, which is cheap to keep across barriers and to recompute for a
// lane.
#pragma once

#include "vectorizer/analysis/Shapes.h"

namespace cruller::vectorizer {

bool splitInductions(const BlockOrder& order, const Shapes& shapes);

} // namespace cruller::vectorizer
