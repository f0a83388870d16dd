// The work-group collectives, for each type T.
//
// Each sub-group leaves a part, and the first turns the parts into results. A barrier follows each
// of the two steps. None is needed after the results have been read: the next collective writes
// only parts before its first barrier.
#include "Collective.h"

HELPER local T* parts(void) { return (local T*)__cruller_collective_memory(); }
HELPER local T* resultsAfter(uint count) {
  return (local T*)(__cruller_collective_memory() + count);
}

COLLECTIVE HELPER T broadcast(T x, bool isSource) {
  if (isSource) parts()[0] = x;
  __cruller_barrier();
  x = parts()[0];
  __cruller_barrier();
  return x;
}

COLLECTIVE BUILTIN T work_group_broadcast(T x, size_t i) {
  return broadcast(x, __cruller_local_id(0) == i);
}
COLLECTIVE BUILTIN T work_group_broadcast(T x, size_t i, size_t j) {
  return broadcast(x, __cruller_local_id(0) == i & __cruller_local_id(1) == j);
}
COLLECTIVE BUILTIN T work_group_broadcast(T x, size_t i, size_t j, size_t k) {
  return broadcast(x, __cruller_local_id(0) == i & __cruller_local_id(1) == j &
                          __cruller_local_id(2) == k);
}

/// `part` is the same for a whole sub-group.
COLLECTIVE HELPER T reduceParts(Operation operation, T part) {
  uint count = subGroupsIn(localLinearSize());
  local T* results = resultsAfter(count);
  parts()[__cruller_sub_group_id()] = part;
  __cruller_barrier();
  if (__cruller_sub_group_id() == 0) {
    T sum = identityOf(operation);
    for (uint first = 0; first < count; first += laneCount())
      if (first + ownLane() < count) sum = apply(operation, sum, parts()[first + ownLane()]);
    results[0] = reduce(operation, presentLanes(), sum);
  }
  __cruller_barrier();
  return results[0];
}

/// What the sub-groups before this one add up to.
COLLECTIVE HELPER T scanParts(Operation operation, T part) {
  uint count = subGroupsIn(localLinearSize());
  local T* results = resultsAfter(count);
  parts()[__cruller_sub_group_id()] = part;
  __cruller_barrier();
  if (__cruller_sub_group_id() == 0) {
    uint members = presentLanes();
    T carry = identityOf(operation);
    for (uint first = 0; first < count; first += laneCount()) {
      uint i = first + ownLane();
      T x = i < count ? parts()[i] : identityOf(operation);
      T inclusive = scanInclusive(operation, members, x);
      T before = apply(operation, carry, withoutOwn(operation, members, inclusive));
      if (i < count) results[i] = before;
      carry = apply(operation, carry, fromLane(members, inclusive, lastOf(members)));
    }
  }
  __cruller_barrier();
  return results[__cruller_sub_group_id()];
}

COLLECTIVE HELPER T scanGroup(Operation operation, T x, bool isExclusive) {
  uint members = presentLanes();
  T inclusive = scanInclusive(operation, members, x);
  T own = isExclusive ? withoutOwn(operation, members, inclusive) : inclusive;
  return apply(operation, scanParts(operation, fromLane(members, inclusive, lastOf(members))), own);
}

#define ARITHMETIC(suffix, operation)                                                              \
  COLLECTIVE BUILTIN T work_group_reduce_##suffix(T x) {                                           \
    return reduceParts(operation, reduce(operation, presentLanes(), x));                           \
  }                                                                                                \
  COLLECTIVE BUILTIN T work_group_scan_inclusive_##suffix(T x) {                                   \
    return scanGroup(operation, x, false);                                                         \
  }                                                                                                \
  COLLECTIVE BUILTIN T work_group_scan_exclusive_##suffix(T x) {                                   \
    return scanGroup(operation, x, true);                                                          \
  }
ARITHMETIC(add, Add)
ARITHMETIC(min, Min)
ARITHMETIC(max, Max)

#if IS_SIGNED(T) && BITS(T) == 32
COLLECTIVE BUILTIN int work_group_any(int predicate) {
  return reduceParts(Or, __cruller_ballot(wholeSubGroup(), predicate != 0) != 0);
}
COLLECTIVE BUILTIN int work_group_all(int predicate) {
  return !reduceParts(Or, __cruller_ballot(wholeSubGroup(), predicate == 0) != 0);
}
#endif
