// The sub-group functions that pass values between work-items, for each type T.
#include "Collective.h"

#define FROM_LANE(name, members, lane, ...)                                                        \
  COLLECTIVE BUILTIN T name(T x, ##__VA_ARGS__) {                                                  \
    uint active = members;                                                                         \
    return fromLane(active, x, lane);                                                              \
  }
#define SHUFFLE(name, ...) FROM_LANE(name, __cruller_active_lanes(), __VA_ARGS__)

FROM_LANE(sub_group_broadcast, wholeSubGroup(), lane, uint lane)
SHUFFLE(sub_group_non_uniform_broadcast, lane, uint lane)
SHUFFLE(sub_group_broadcast_first, firstOf(active))
SHUFFLE(sub_group_shuffle, lane, uint lane)
SHUFFLE(sub_group_shuffle_xor, ownLane() ^ mask, uint mask)
SHUFFLE(sub_group_shuffle_up, ownLane() - delta, uint delta)
SHUFFLE(sub_group_shuffle_down, ownLane() + delta, uint delta)
SHUFFLE(sub_group_rotate, ownLane() + delta, int delta)
SHUFFLE(sub_group_clustered_rotate, (ownLane() & -size) | ((ownLane() + delta) & (size - 1)),
        int delta, uint size)

COLLECTIVE BUILTIN int sub_group_non_uniform_all_equal(T x) {
  uint active = __cruller_active_lanes();
  return __cruller_ballot(active, x != fromLane(active, x, firstOf(active))) == 0;
}

#define ARITHMETIC(prefix, members, suffix, operation, value)                                      \
  COLLECTIVE BUILTIN T prefix##reduce_##suffix(T x) { return reduce(operation, members, value); }  \
  COLLECTIVE BUILTIN T prefix##scan_inclusive_##suffix(T x) {                                      \
    return scanInclusive(operation, members, value);                                               \
  }                                                                                                \
  COLLECTIVE BUILTIN T prefix##scan_exclusive_##suffix(T x) {                                      \
    return scanExclusive(operation, members, value);                                               \
  }

#define NON_UNIFORM(suffix, operation, value)                                                      \
  ARITHMETIC(sub_group_non_uniform_, __cruller_active_lanes(), suffix, operation, value)           \
  COLLECTIVE BUILTIN T sub_group_clustered_reduce_##suffix(T x, uint size) {                       \
    return reduceClusters(operation, __cruller_active_lanes(), value, size);                       \
  }

ARITHMETIC(sub_group_, presentLanes(), add, Add, x)
ARITHMETIC(sub_group_, presentLanes(), min, Min, x)
ARITHMETIC(sub_group_, presentLanes(), max, Max, x)
NON_UNIFORM(add, Add, x)
NON_UNIFORM(mul, Mul, x)
NON_UNIFORM(min, Min, x)
NON_UNIFORM(max, Max, x)

#if !IS_REAL(T)
NON_UNIFORM(and, And, x)
NON_UNIFORM(or, Or, x)
NON_UNIFORM(xor, Xor, x)
#endif

#if IS_SIGNED(T) && BITS(T) == 32
// The product's identity is 1, as that of a logical `and` should be.
NON_UNIFORM(logical_and, Mul, x != 0)
NON_UNIFORM(logical_or, Or, x != 0)
NON_UNIFORM(logical_xor, Xor, x != 0)
#endif
