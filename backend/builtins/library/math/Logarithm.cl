// Logarithms and inverse hyperbolic functions, for float and double.
#include "Logarithm.h"

#include "Exponential.h"

#define LOG10_E_LOW BY_TYPE(-0x1.5b235ep-27f, 0x1.95355baaafad3p-57)

BUILTIN T log(T x) {
  Split parts = split(x);
  Factors tail = logTail(parts.f);
  return MAD(parts.exponent, (T)M_LN2, MAD(tail.a, tail.b, parts.f));
}

BUILTIN T log2(T x) {
  Split parts = split(x);
  Factors tail = logTail(parts.f);
  return MAD(MAD(tail.a, tail.b, parts.f), (T)M_LOG2E, parts.exponent);
}

BUILTIN T log10(T x) {
  Split parts = split(x);
  Factors tail = logTail(parts.f);
  T small = MAD(parts.f, LOG10_E_LOW, parts.exponent * LOG10_2_LOW);
  small = MAD(tail.a * tail.b, (T)M_LOG10E, small);
  return MAD(parts.exponent, LOG10_2_HIGH, MAD(parts.f, (T)M_LOG10E, small));
}

/// Of a finite x above -1. A zero loses its sign.
HELPER T logOfOnePlus(T x) {
  // The sum tells only the exponent n. The fraction is x / 2^n + (1 / 2^n - 1), which loses none of
  // a small x. 1 / 2^n itself may be subnormal.
  T sum = 1 + x, exponent = splitNormal(sum).exponent;
  U shift = bitsOf(sum) - bitsOf((T)M_SQRT1_2) & ~FRACTION_MASK;
  T f = fromBits(bitsOf(x) - shift) + MAD(fromBits(bitsOf((T)4) - shift), (T)0.25, (T)-1);
  Factors tail = logTail(f);
  return MAD(exponent, LN2_HIGH, f + MAD(tail.a, tail.b, exponent * LN2_LOW));
}

BUILTIN T log1p(T x) {
  T result = COPYSIGN(logOfOnePlus(x), x);
  if (rarely(!isPositiveNormal(1 + x)))
    result = choose(x == INF, INF, choose(x == -1, -INF, NOT_A_NUMBER));
  return result;
}

/// Up to here x^2 is finite, and long before it both functions below are log(x) + log(2).
#define HUGE twoTo(BIAS / 2)

HELPER T logOfTwice(T x) { return choose(x < INF, logOfOnePlus(x - 1) + (T)M_LN2, x); }

BUILTIN T asinh(T x) {
  T a = ABS(x);
  T result = logOfOnePlus(MAD(a, quotient(a, 1 + squareRoot(MAD(a, a, (T)1))), a));
  if (rarely(!(a < HUGE))) result = logOfTwice(a);
  return COPYSIGN(result, x);
}

BUILTIN T acosh(T x) {
  T t = x - 1;
  T result = logOfOnePlus(t + squareRoot(MAD(t, t, t + t)));
  if (rarely(!(x >= 1 & x < HUGE))) result = choose(x < 1, NOT_A_NUMBER, logOfTwice(x));
  return result;
}

BUILTIN T atanh(T x) {
  T a = ABS(x), result = (T)0.5 * logOfOnePlus(quotient(a + a, 1 - a));
  if (rarely(!(a < 1))) result = choose(a == 1, INF, NOT_A_NUMBER);
  return COPYSIGN(result, x);
}
