// The format of T, and the small tools that the math functions are made of. Those use no look-up
// tables, which would cost a gather for each use.
#pragma once

#include "../Library.h"

#if BITS(T) == 16
#define FRACTION_BITS 10
#define BIAS 15
#elif BITS(T) == 32
#define FRACTION_BITS 23
#define BIAS 127
#define BY_TYPE(forFloat, forDouble) (forFloat)
#else
#define FRACTION_BITS 52
#define BIAS 1023
#define BY_TYPE(forFloat, forDouble) (forDouble)
#endif

#define SIGN_BIT ((U)1 << (BITS(T) - 1))
#define FRACTION_MASK (((U)1 << FRACTION_BITS) - 1)
#define INF ((T)INFINITY)
#define NOT_A_NUMBER ((T)__builtin_nan(""))

HELPER U bitsOf(T x) { return AS(U, x); }
HELPER T fromBits(U bits) { return AS(T, bits); }
HELPER T flipSign(T x, U sign) { return fromBits(bitsOf(x) ^ sign & SIGN_BIT); }

/// For the exponent of a normal number.
HELPER T twoTo(int exponent) { return fromBits((U)(exponent + BIAS) << FRACTION_BITS); }

#define SMALLEST_NORMAL twoTo(1 - BIAS)
#define EPSILON twoTo(-FRACTION_BITS)

/// One addition and one signed comparison, which is all that AVX2 has.
HELPER bool isPositiveNormal(T x) {
  return (S)(bitsOf(x) + bitsOf(SMALLEST_NORMAL)) >= (S)(2 * bitsOf(SMALLEST_NORMAL));
}

// Both keep a NaN, and are one instruction on x86.
HELPER T atLeast(T x, T limit) { return limit > x ? limit : x; }
HELPER T atMost(T x, T limit) { return limit < x ? limit : x; }
HELPER T limit(T x, T bound) { return atMost(atLeast(x, -bound), bound); }

/// Adding this rounds a small number to an integer, which then stands in the sum's lowest bits.
#define ROUNDER (3 * twoTo(FRACTION_BITS - 1))

/// A number to about twice the precision of T.
typedef struct {
  T high, low;
} Pair;

/// Exact if |big| >= |small|, or if `big` is zero.
HELPER Pair exactSum(T big, T small) {
  T sum = big + small;
  return (Pair){sum, big - sum + small};
}

HELPER Pair exactProduct(T a, T b) { return (Pair){a * b, FMA(a, b, -(a * b))}; }

HELPER T horner(T x, constant T* coefficients, int count, int stride) {
  int top = (count - 1) / stride * stride;
  T sum = coefficients[top];
#pragma unroll
  for (int i = top - stride; i >= 0; i -= stride) sum = MAD(sum, x, coefficients[i]);
  return sum;
}

/// A long one is cut into even and odd terms, which halves its latency. The two lowest stay in
/// sequence, as they decide the rounding error.
HELPER T polynomial(T x, constant T* coefficients, int count) {
  if (count < 8) return horner(x, coefficients, count, 1);
  T even = horner(x * x, coefficients + 2, count - 2, 2);
  T odd = horner(x * x, coefficients + 3, count - 3, 2);
  return MAD(MAD(MAD(odd, x, even), x, coefficients[1]), x, coefficients[0]);
}
#define POLYNOMIAL(name, x) polynomial(x, name##Polynomial, sizeof name##Polynomial / sizeof(T))
/// r + r^3 P(r^2), but a zero loses its sign.
#define ODD_POLYNOMIAL(name, r) MAD(r * r * r, POLYNOMIAL(name, r * r), r)

#if BITS(T) > 16
#include "Polynomials.h"
#endif

// A function with a second result is written for a private pointer; these add the other spaces.
#define STORING_1(name, Second, space)                                                             \
  BUILTIN T name(T x, space Second* out) {                                                         \
    Second second;                                                                                 \
    T first = name(x, &second);                                                                    \
    *out = second;                                                                                 \
    return first;                                                                                  \
  }
#define STORING_2(name, Second, space)                                                             \
  BUILTIN T name(T x, T y, space Second* out) {                                                    \
    Second second;                                                                                 \
    T first = name(x, y, &second);                                                                 \
    *out = second;                                                                                 \
    return first;                                                                                  \
  }
#define IN_OTHER_SPACES(arity, name, Second)                                                       \
  STORING_##arity(name, Second, global) STORING_##arity(name, Second, local)                       \
      STORING_##arity(name, Second, generic)
