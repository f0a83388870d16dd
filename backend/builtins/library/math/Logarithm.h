// The argument reduction of logarithms and powers.
#pragma once

#include "Quick.h"

/// Stands for (1 + f) * 2^exponent, where sqrt(1/2) <= 1 + f < sqrt(2).
typedef struct {
  T f, exponent;
} Split;

/// Of a positive normal number.
HELPER Split splitNormal(T x) {
  U lowest = bitsOf((T)M_SQRT1_2);
  U offset = bitsOf(x) - lowest;
  T f = fromBits((offset & FRACTION_MASK) + lowest) - 1;
#if BITS(T) == 32
  return (Split){f, (int)offset >> FRACTION_BITS};
#else
  // AVX2 can neither shift nor convert a signed 64-bit integer.
  U field = offset + bitsOf((T)1) >> FRACTION_BITS;
  return (Split){f, fromBits(field | bitsOf(ROUNDER)) - (ROUNDER + BIAS)};
#endif
}

/// Where the logarithm is infinite or not a number, so is the exponent.
HELPER Split split(T x) {
  Split parts = splitNormal(x);
  if (rarely(!isPositiveNormal(x))) {
    parts = splitNormal(x / EPSILON);
    T special = choose(x == 0, -INF, choose(x == INF, INF, NOT_A_NUMBER));
    parts.exponent = choose(x > 0 & x < INF, parts.exponent - FRACTION_BITS, special);
  }
  return parts;
}

/// log(1 + f) - f, as two factors, so that the caller can fuse their product.
typedef struct {
  T a, b;
} Factors;

HELPER Factors logTail(T f) {
#if BITS(T) == 32
  return (Factors){f * f, POLYNOMIAL(log, f)};
#else
  // log(1 + f) = 2 atanh(s), and 2 s = f - s f.
  T s = quotient(f, 2 + f), z = s * s;
  return (Factors){s, MAD(z + z, POLYNOMIAL(atanh, z), -f)};
#endif
}
