// Exponential and hyperbolic functions, for float and double.
#include "Exponential.h"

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

/// exp(|x|) / 2.
HELPER T halfExp(T x) {
  Scaled power = scaledExp(atMost(ABS(x), EXPONENT_LIMIT * (T)M_LN2));
  power.exponent -= 1;
  return scale(power);
}

BUILTIN T cosh(T x) {
  T rising = halfExp(x);
  return rising + (T)0.25 / rising;
}

BUILTIN T sinh(T x) {
  T a = ABS(x), rising = halfExp(x);
  return COPYSIGN(a < 1 ? ODD_POLYNOMIAL(sinh, a) : rising - (T)0.25 / rising, x);
}

BUILTIN T tanh(T x) {
  T t = halfExpm1(atMost(2 * ABS(x), NEGLIGIBLE));
  return COPYSIGN(t / (t + 1), x);
}
