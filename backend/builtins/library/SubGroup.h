// The sub-group primitives of passes/Primitives.h, and what follows from them. A set of lanes is a
// uint with a bit for each.
#pragma once

#include "WorkItem.h"

#define MEETING __attribute__((const, convergent))

PRIMITIVE local ulong* __cruller_collective_memory(void);
PRIMITIVE uint __cruller_max_sub_group_size(void);
PRIMITIVE size_t __cruller_sub_group_id(void);
PRIMITIVE size_t __cruller_sub_group_local_id(void);
PRIMITIVE uint __cruller_sub_group_size(void);
MEETING uint __cruller_active_lanes(void);
MEETING uint __cruller_ballot(uint members, bool predicate);
MEETING uint __cruller_shuffle32(uint members, uint x, uint lane);
MEETING ulong __cruller_shuffle64(uint members, ulong x, uint lane);
COLLECTIVE void __cruller_sub_group_barrier(uint members, uint flags);

HELPER uint laneCount(void) { return __cruller_max_sub_group_size(); }
HELPER uint ownLane(void) { return __cruller_sub_group_local_id(); }
HELPER uint subGroupsIn(uint items) { return (items + laneCount() - 1) / laneCount(); }

HELPER uint lanesBelow(uint lane) { return (1u << lane) - 1; }
HELPER uint lanesUpTo(uint lane) { return (2u << lane) - 1; }
HELPER uint everyLane(void) { return lanesUpTo(laneCount() - 1); }
HELPER uint firstOf(uint lanes) { return __builtin_ctz(lanes); }
HELPER uint lastOf(uint lanes) { return 31 - __builtin_clz(lanes); }

/// The members of a function that the whole sub-group must call.
HELPER uint wholeSubGroup(void) { return lanesUpTo(__cruller_sub_group_size() - 1); }

/// The same without those that have returned, as after `if (i >= n) return;`. That breaks the
/// rules, but works on GPUs and is common.
COLLECTIVE HELPER uint presentLanes(void) { return __cruller_ballot(wholeSubGroup(), true); }
