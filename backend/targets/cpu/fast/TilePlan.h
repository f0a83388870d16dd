// Takes a kernel of one work-item. Finds the dimensions along which its tiles lie, and how large
// they may be, from what it says or suggests of the shape of its groups.
#pragma once

#include "targets/cpu/fast/GroupFunction.h"

namespace cruller::cpu {

/// Sets the plan's orientation, `isOneDimensional` and `localSize`.
vectorizer::TileLimits planTiles(const vectorizer::BlockOrder& order, KernelPlan& plan,
                                 bool ignoresGroups, vectorizer::VectorUnit unit);

} // namespace cruller::cpu
