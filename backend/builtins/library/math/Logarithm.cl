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

BUILTIN T log1p(T x) {
  T sum = 1 + x;
  Split parts = splitNormal(sum);
  Factors tail = logTail(parts.f);
  T roundedOff = (x - (sum - 1)) / sum;
  T small = MAD(tail.a, tail.b, MAD(parts.exponent, LN2_LOW, roundedOff));
  T result = COPYSIGN(MAD(parts.exponent, LN2_HIGH, parts.f + small), x);
  return choose(x > -1, choose(x == INF, INF, result), choose(x == -1, -INF, NOT_A_NUMBER));
}

/// From here on, x^2 + 1 rounds to x^2, and both functions below are log(x) + log(2).
#define LARGE twoTo(FRACTION_BITS / 2 + 2)

BUILTIN T asinh(T x) {
  T a = ABS(x);
  T argument = a > LARGE ? a - 1 : MAD(a, a / (1 + SQRT(MAD(a, a, (T)1))), a);
  return COPYSIGN(log1p(argument) + (a > LARGE ? (T)M_LN2 : 0), x);
}

BUILTIN T acosh(T x) {
  T t = x - 1;
  T argument = x > LARGE ? t : t + SQRT(MAD(t, t, t + t));
  T result = log1p(argument) + (x > LARGE ? (T)M_LN2 : 0);
  return x < 1 ? NOT_A_NUMBER : result;
}

BUILTIN T atanh(T x) {
  T a = ABS(x);
  return COPYSIGN((T)0.5 * log1p((a + a) / (1 - a)), x);
}
