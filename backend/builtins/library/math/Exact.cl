// Exponents and remainders, whose results are exact, for float and double.
#include "Real.h"

HELPER bool isFiniteAndNotZero(T x) { return x != 0 && ABS(x) < INF; }

BUILTIN T frexp(T x, private int* exponent) {
  bool tiny = ABS(x) < SMALLEST_NORMAL;
  U bits = bitsOf(tiny ? x / EPSILON : x);
  int found = (int)((bits & ~SIGN_BIT) >> FRACTION_BITS) - (BIAS - 1) - (tiny ? FRACTION_BITS : 0);
  T fraction = fromBits(bits & (SIGN_BIT | FRACTION_MASK) | bitsOf((T)0.5));
  *exponent = isFiniteAndNotZero(x) ? found : 0;
  return isFiniteAndNotZero(x) ? fraction : x;
}
IN_OTHER_SPACES(1, frexp, int)

HELPER int exponentOf(T x) {
  int exponent;
  frexp(x, &exponent);
  return exponent - 1;
}

BUILTIN int ilogb(T x) {
  // FP_ILOGBNAN is INT_MAX too.
  int special = x == 0 ? FP_ILOGB0 : INT_MAX;
  return isFiniteAndNotZero(x) ? exponentOf(x) : special;
}

BUILTIN T logb(T x) { return choose(x == 0, -INF, choose(ABS(x) < INF, exponentOf(x), ABS(x))); }

BUILTIN T ldexp(T x, int n) {
  if (rarely(n > BIAS || n < 1 - BIAS)) {
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      // A step down stops short of the subnormals unless the end is zero, so as to round only once.
      int step = n > BIAS ? BIAS : n < 1 - BIAS ? 2 - BIAS + FRACTION_BITS : 0;
      x *= twoTo(step);
      n -= step;
    }
    n = CLAMP(n, 1 - BIAS, BIAS);
  }
  return x * twoTo(n);
}

// Remainders are taken of magnitudes. One fused step is exact while the quotient is below this.
#define QUOTIENT_BITS (FRACTION_BITS - 1)
/// remquo reports this many of the quotient's lowest bits.
#define REPORTED_BITS 7
#define REPORTED_MASK ((1 << REPORTED_BITS) - 1)

typedef struct {
  T quotient, rest;
} Division;

HELPER Division divideOnce(T a, T b) {
  T quotient = TRUNC(a / b);
  T rest = FMA(-quotient, b, a);
  // The division may have rounded up to the next integer.
  return rest < 0 ? (Division){quotient - 1, rest + b} : (Division){quotient, rest};
}

/// Takes such multiples of b from a as leave the reported bits of the quotient alone.
RARE_PATH T __shrink_dividend(T a, T b) {
  if (a == INF || b == 0) return NOT_A_NUMBER;
  while (a / b >= twoTo(QUOTIENT_BITS)) {
    int shift = exponentOf(a) - exponentOf(b) - (QUOTIENT_BITS - 1);
    a = divideOnce(a, ldexp(b, MAX(shift, REPORTED_BITS))).rest;
  }
  return a;
}

HELPER Division divide(T a, T b) {
#ifdef NVIDIA
  if (a < b) return (Division){0, a};
#endif
  if (rarely(a / b >= twoTo(QUOTIENT_BITS))) a = __shrink_dividend(a, b);
  Division division = divideOnce(a, b);
  division.rest = a < b ? a : division.rest;
  return division;
}

BUILTIN T fmod(T x, T y) { return COPYSIGN(divide(ABS(x), ABS(y)).rest, x); }

BUILTIN T remquo(T x, T y, private int* quotient) {
  Division division = divide(ABS(x), ABS(y));
  T rest = division.rest, missing = ABS(y) - rest;
  int count = bitsOf(division.quotient + ROUNDER) & REPORTED_MASK;
  bool roundsUp = rest > missing || rest == missing && count & 1;
  count = rest == rest ? count + roundsUp & REPORTED_MASK : 0;
  *quotient = (bitsOf(x) ^ bitsOf(y)) & SIGN_BIT ? -count : count;
  return flipSign(roundsUp ? -missing : rest, bitsOf(x));
}
IN_OTHER_SPACES(2, remquo, int)

BUILTIN T remainder(T x, T y) {
  int quotient;
  return remquo(x, y, &quotient);
}
