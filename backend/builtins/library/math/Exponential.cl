// Exponential and hyperbolic functions, for float and double.
#include "Exponential.h"

#ifdef HAS_ESTIMATES
/// 2^(x * (high + low)), as 2^n times the estimate for the rest. n stays among the exponents of
/// normal numbers, and beyond them the rest grows. Neither part is negative, so that an infinite x
/// meets no infinity of the other sign.
HELPER T exponential(T x, T high, T low) {
  T zero = ROUNDER + BIAS;
  T rounded = __builtin_elementwise_maxnum(FMA(x, high, zero), zero + (1 - BIAS));
  rounded = __builtin_elementwise_minnum(rounded, zero + BIAS);
  T rest = FMA(x, low, FMA(x, high, zero - rounded));
  return estimateNormalExp2(rest) * fromBits(bitsOf(rounded) << FRACTION_BITS);
}

BUILTIN T exp(T x) { return exponential(x, (T)M_LOG2E, LOG2_E_LOW); }
BUILTIN T exp2(T x) { return estimateExp2(x); }
BUILTIN T exp10(T x) { return exponential(x, 0x1.a934fp+1f, 0x1.2f346ep-24f); }
#else
HELPER T valueOf(Scaled value) { return valueOf((Power){value, value.exponent - ROUNDER}); }

BUILTIN T exp(T x) { return valueOf(scaledExp(x)); }

BUILTIN T exp2(T x) {
  T exponent = x + ROUNDER;
  return valueOf((Scaled){smallExp2(x - (exponent - ROUNDER)), exponent});
}

BUILTIN T exp10(T x) {
  T exponent = MAD(x, (T)(M_LN10 / M_LN2), ROUNDER);
  T n = exponent - ROUNDER;
  T r = MAD(n, -LOG10_2_LOW, MAD(n, -LOG10_2_HIGH, x));
  return valueOf((Scaled){MAD(r, POLYNOMIAL(exp10, r), (T)1), exponent});
}
#endif

/// Below minus this, exp(x) vanishes beside 1.
#define NEGLIGIBLE ((FRACTION_BITS + 4) * (T)M_LN2)

/// Half of expm1(x), which reaches the largest number before its factor 2^n overflows.
HELPER T halfExpm1(T x) {
  Scaled reduced = reduceByLn2(x);
  T r = reduced.fraction, factor = normalFactor(reduced.exponent - 1);
  return MAD(factor, MAD(r * r, POLYNOMIAL(expm1, r), r), factor - (T)0.5);
}

BUILTIN T expm1(T x) {
  T result = 2 * halfExpm1(atMost(atLeast(x, -NEGLIGIBLE), (BIAS + (T)1.25) * (T)M_LN2));
  return ABS(x) < EPSILON / 4 ? x : result;
}

HELPER Scaled halfExp(T a) {
  Scaled power = scaledExp(a);
  return (Scaled){power.fraction, power.exponent - 1};
}

/// (exp(a) + sign * exp(-a)) / 2, unless a is huge.
HELPER T halfSum(T a, T sign) {
  T rising = scaleOrdinary(halfExp(a));
  return rising + quotient(sign / 4, rising);
}

/// Of either function below, given its result where a is not huge.
HELPER T allowForHuge(T a, T result) {
  if (rarely(!(a < (BIAS - 3) * (T)M_LN2)))
    result = scale(halfExp(atMost(a, EXPONENT_LIMIT * (T)M_LN2)));
  return result;
}

BUILTIN T cosh(T x) { return allowForHuge(ABS(x), halfSum(ABS(x), 1)); }

BUILTIN T sinh(T x) {
  T a = ABS(x);
  return COPYSIGN(allowForHuge(a, a < 1 ? ODD_POLYNOMIAL(sinh, a) : halfSum(a, -1)), x);
}

BUILTIN T tanh(T x) {
  T a = ABS(x);
#ifdef HAS_ESTIMATES
  T far = FMA(estimateInverse(estimateNormalExp2(a * (T)(2 * M_LOG2E)) + 1), -2.0f, 1.0f);
  return COPYSIGN(choose(a >= 0.625f, far, ODD_POLYNOMIAL(tanh, a)), x);
#else
  T t = halfExpm1(atMost(2 * a, NEGLIGIBLE));
  return COPYSIGN(quotient(t, t + 1), x);
#endif
}
