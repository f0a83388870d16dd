// The native_ and half_ functions, for float. They give up only what costs time and what GPUs give
// up too: huge angles, subnormal powers, and the last bits.
#include "Exponential.h"

BUILTIN T __moderate_sin(T), __moderate_cos(T), __moderate_tan(T), log(T), log2(T), log10(T);

BUILTIN T native_exp2(T x) {
  // At the limits, the factor's exponent field is that of zero and of infinity.
  x = atMost(atLeast(x, (T)-BIAS), (T)(BIAS + 1));
  T rounded = x + (ROUNDER + BIAS);
  T r = x - (rounded - (ROUNDER + BIAS));
  return MAD(r, POLYNOMIAL(nativeExp2, r), 1.0f) * fromBits(bitsOf(rounded) << FRACTION_BITS);
}

BUILTIN T native_exp(T x) { return native_exp2(x * M_LOG2E_F); }
BUILTIN T native_exp10(T x) { return native_exp2(x * (T)(M_LN10 / M_LN2)); }
BUILTIN T native_powr(T x, T y) { return native_exp2(y * log2(x)); }

BUILTIN T native_tan(T x) { return __moderate_tan(x); }

BUILTIN T exp(T), exp2(T), exp10(T), tan(T);

BUILTIN T half_exp(T x) { return exp(x); }
BUILTIN T half_exp2(T x) { return exp2(x); }
BUILTIN T half_exp10(T x) { return exp10(x); }
BUILTIN T half_tan(T x) { return tan(x); }
BUILTIN T half_powr(T x, T y) { return exp2(y * log2(x)); }

/// Lets the code generator refine the processor's estimate instead of dividing. That works only for
/// normal numbers.
HELPER T estimateRsqrt(T x) {
#pragma clang fp reciprocal(on) contract(fast)
  return 1 / SQRT(x);
}

HELPER T quickRsqrt(T x) {
  // Subnormals count as zeros. Zero and infinity trade their exponent fields.
  U signAndExponent = bitsOf(x) & ~FRACTION_MASK;
  return choose(fromBits(signAndExponent) == 0 | x == INF, fromBits(signAndExponent ^ bitsOf(INF)),
                estimateRsqrt(x));
}

#define BOTH(name, parameters, result)                                                             \
  BUILTIN T native_##name parameters { return result; }                                            \
  BUILTIN T half_##name parameters { return result; }

BOTH(sin, (T x), __moderate_sin(x))
BOTH(cos, (T x), __moderate_cos(x))
BOTH(log, (T x), log(x))
BOTH(log2, (T x), log2(x))
BOTH(log10, (T x), log10(x))
BOTH(sqrt, (T x), SQRT(x))
BOTH(rsqrt, (T x), quickRsqrt(x))
BOTH(recip, (T x), 1 / x)
BOTH(divide, (T x, T y), x / y)
