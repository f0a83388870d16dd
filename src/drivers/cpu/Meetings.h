// Carries out sub-group functions for work-items that run on fibers.
#pragma once

#include "cruller/Meeting.h"

#include <span>

namespace cruller::cpu {

inline constexpr unsigned mostLanes = 32;

/// Takes an entry for each lane of a whole sub-group, null where none waits at a meeting. Holds
/// the earliest meeting, and returns a bit for each lane that took part. What comes from a lane
/// that did not has all bits of its shadow and its origin set.
uint32_t holdMeeting(std::span<abi::Meeting* const> lanes);

} // namespace cruller::cpu
