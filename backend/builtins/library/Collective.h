// Shuffles, reductions and scans of values of type T among the `members` of a sub-group.
#pragma once

#include "SubGroup.h"

typedef enum { Add, Mul, Min, Max, And, Or, Xor } Operation;

HELPER T identityOf(Operation operation) {
  switch (operation) {
  case Mul: return 1;
#if IS_REAL(T)
  case Min: return INFINITY;
  case Max: return -INFINITY;
#else
  case Min: return HIGHEST(T);
  case Max: return LOWEST(T);
  case And: return -1;
#endif
  default: return 0;
  }
}

HELPER T apply(Operation operation, T a, T b) {
  switch (operation) {
#if IS_REAL(T)
  case Mul: return a * b;
  case Min: return __builtin_elementwise_minnum(a, b);
  case Max: return __builtin_elementwise_maxnum(a, b);
  default: return a + b;
#else
  case Mul: return (ulong)a * (ulong)b;
  case Min: return MIN(a, b);
  case Max: return MAX(a, b);
  case And: return a & b;
  case Or: return a | b;
  case Xor: return a ^ b;
  default: return (ulong)a + (ulong)b;
#endif
  }
}

COLLECTIVE HELPER T fromLane(uint members, T x, uint lane) {
#if BITS(T) == 64
  return AS(T, __cruller_shuffle64(members, AS(U, x), lane));
#else
  return AS(T, (U)__cruller_shuffle32(members, AS(U, x), lane));
#endif
}

/// Combines the values of the `wanted` members one by one. The trees below are faster, but pass
/// values through lanes that must be members.
COLLECTIVE HELPER T fold(Operation operation, uint members, T x, uint wanted) {
  T result = identityOf(operation);
  uint left = members;
  do {
    uint lane = firstOf(left);
    T combined = apply(operation, result, fromLane(members, x, lane));
    result = choose(wanted >> lane & 1, combined, result);
  } while (left &= left - 1);
  return result;
}

/// Whether the members are anything but the first few lanes.
HELPER bool hasGaps(uint members) { return members & (members + 1); }

/// The first lane of each cluster gets its result, and so do the others if all are members.
COLLECTIVE HELPER T butterfly(Operation operation, uint members, T x, uint cluster) {
#pragma unroll
  for (uint step = 16; step > 0; step /= 2)
    if (step < cluster) {
      uint partner = ownLane() ^ step;
      T combined = apply(operation, x, fromLane(members, x, partner));
      x = choose(partner <= lastOf(members), combined, x);
    }
  return x;
}

COLLECTIVE HELPER T reduce(Operation operation, uint members, T x) {
  if (rarely(hasGaps(members))) return fold(operation, members, x, ~0u);
  // The compiler sees that one lane's value is uniform, and drops the others' work.
  return fromLane(members, butterfly(operation, members, x, laneCount()), 0);
}

COLLECTIVE HELPER T reduceClusters(Operation operation, uint members, T x, uint size) {
  size = MIN(size, laneCount());
  if (rarely(members != everyLane()))
    return fold(operation, members, x, lanesUpTo(size - 1) << (ownLane() & -size));
  return butterfly(operation, members, x, size);
}

/// In each step, the upper half of each block takes the total of the lower half. Few of these
/// shuffles cross from one vector register into another.
COLLECTIVE HELPER T scanByHalves(Operation operation, uint members, T x) {
#pragma unroll
  for (uint step = 1; step < 32; step *= 2)
    if (step < laneCount()) {
      T lower = fromLane(members, x, (ownLane() & -(2 * step)) + step - 1);
      x = choose(ownLane() & step, apply(operation, lower, x), x);
    }
  return x;
}

COLLECTIVE HELPER T scanInclusive(Operation operation, uint members, T x) {
  if (rarely(hasGaps(members))) return fold(operation, members, x, lanesUpTo(ownLane()));
  return scanByHalves(operation, members, x);
}

/// An exclusive scan from the inclusive one. A subtraction would make it depend on the own value,
/// which may be unset.
COLLECTIVE HELPER T withoutOwn(Operation operation, uint members, T inclusive) {
  uint before = members & lanesBelow(ownLane());
  uint previous = hasGaps(members) ? lastOf(before | 1) : ownLane() - 1;
  return choose(before == 0, identityOf(operation), fromLane(members, inclusive, previous));
}

COLLECTIVE HELPER T scanExclusive(Operation operation, uint members, T x) {
  return withoutOwn(operation, members, scanInclusive(operation, members, x));
}
