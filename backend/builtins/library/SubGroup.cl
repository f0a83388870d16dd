// The sub-group functions that have no generic type: ids, the barrier, votes and ballots.
#include "SubGroup.h"

BUILTIN uint get_max_sub_group_size(void) { return laneCount(); }
BUILTIN uint get_sub_group_size(void) { return __cruller_sub_group_size(); }
BUILTIN uint get_sub_group_id(void) { return __cruller_sub_group_id(); }
BUILTIN uint get_sub_group_local_id(void) { return ownLane(); }
BUILTIN uint get_num_sub_groups(void) { return subGroupsIn(localLinearSize()); }

BUILTIN uint get_enqueued_num_sub_groups(void) {
  return subGroupsIn(__cruller_enqueued_local_size(0) * __cruller_enqueued_local_size(1) *
                     __cruller_enqueued_local_size(2));
}

COLLECTIVE BUILTIN void sub_group_barrier(cl_mem_fence_flags flags) {
  __cruller_sub_group_barrier(wholeSubGroup(), flags);
}

COLLECTIVE BUILTIN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  bool beyondSubGroup = scope != memory_scope_sub_group;
  if (beyondSubGroup) __atomic_thread_fence(__ATOMIC_RELEASE);
  __cruller_sub_group_barrier(wholeSubGroup(), flags);
  if (beyondSubGroup) __atomic_thread_fence(__ATOMIC_ACQUIRE);
}

#define VOTES(prefix, members)                                                                     \
  COLLECTIVE BUILTIN int prefix##all(int predicate) {                                              \
    return __cruller_ballot(members, predicate == 0) == 0;                                         \
  }                                                                                                \
  COLLECTIVE BUILTIN int prefix##any(int predicate) {                                              \
    return __cruller_ballot(members, predicate != 0) != 0;                                         \
  }
VOTES(sub_group_, wholeSubGroup())
VOTES(sub_group_non_uniform_, __cruller_active_lanes())

COLLECTIVE BUILTIN int sub_group_elect(void) {
  return ownLane() == firstOf(__cruller_active_lanes());
}

HELPER uint4 asBallot(uint lanes) { return (uint4)(lanes, 0, 0, 0); }
HELPER uint lanesOf(uint4 ballot) { return ballot.x & everyLane(); }

COLLECTIVE BUILTIN uint4 sub_group_ballot(int predicate) {
  return asBallot(__cruller_ballot(__cruller_active_lanes(), predicate != 0));
}

BUILTIN int sub_group_inverse_ballot(uint4 ballot) { return ballot.x >> ownLane() & 1; }
BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint lane) { return ballot.x >> lane & 1; }
BUILTIN uint sub_group_ballot_bit_count(uint4 ballot) {
  return __builtin_popcount(lanesOf(ballot));
}

BUILTIN uint sub_group_ballot_inclusive_scan(uint4 ballot) {
  return __builtin_popcount(ballot.x & lanesUpTo(ownLane()));
}
BUILTIN uint sub_group_ballot_exclusive_scan(uint4 ballot) {
  return __builtin_popcount(ballot.x & lanesBelow(ownLane()));
}

// An empty ballot gives -1.
BUILTIN uint sub_group_ballot_find_lsb(uint4 ballot) { return __builtin_ctzg(lanesOf(ballot), -1); }
BUILTIN uint sub_group_ballot_find_msb(uint4 ballot) {
  return 31 - __builtin_clzg(lanesOf(ballot), 32);
}

BUILTIN uint4 get_sub_group_eq_mask(void) { return asBallot(1u << ownLane()); }
BUILTIN uint4 get_sub_group_lt_mask(void) { return asBallot(lanesBelow(ownLane())); }
BUILTIN uint4 get_sub_group_le_mask(void) { return asBallot(lanesUpTo(ownLane())); }
BUILTIN uint4 get_sub_group_ge_mask(void) { return asBallot(everyLane() & ~lanesBelow(ownLane())); }
BUILTIN uint4 get_sub_group_gt_mask(void) { return asBallot(everyLane() & ~lanesUpTo(ownLane())); }
