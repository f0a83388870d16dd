// The math functions that half precision takes from float, rounding once more.
#include "Real.h"

#define UNARY(name)                                                                                \
  BUILTIN float name(float);                                                                       \
  BUILTIN half name(half x) { return name((float)x); }
#define BINARY(name, Second, Wide)                                                                 \
  BUILTIN float name(float, Wide);                                                                 \
  BUILTIN half name(half x, Second y) { return name((float)x, (Wide)y); }
#define STORING(name, Second, Wide)                                                                \
  BUILTIN float name(float, private Wide*);                                                        \
  BUILTIN half name(half x, private Second* out) {                                                 \
    Wide second;                                                                                   \
    half first = name((float)x, &second);                                                          \
    *out = second;                                                                                 \
    return first;                                                                                  \
  }                                                                                                \
  IN_OTHER_SPACES(1, name, Second)

// clang-format off
UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1)
UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(logb)
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(sinpi) UNARY(cospi) UNARY(tanpi)
UNARY(asin) UNARY(acos) UNARY(atan) UNARY(asinpi) UNARY(acospi) UNARY(atanpi)
UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh)
UNARY(cbrt) UNARY(rsqrt) UNARY(erf) UNARY(erfc) UNARY(tgamma) UNARY(lgamma)
BINARY(atan2, half, float) BINARY(atan2pi, half, float) BINARY(hypot, half, float)
BINARY(pow, half, float) BINARY(powr, half, float) BINARY(pown, int, int) BINARY(rootn, int, int)
BINARY(fmod, half, float) BINARY(remainder, half, float) BINARY(ldexp, int, int)
STORING(sincos, half, float) STORING(frexp, int, int) STORING(lgamma_r, int, int)

BUILTIN int ilogb(float);
// clang-format on
BUILTIN int ilogb(half x) { return ilogb((float)x); }

BUILTIN float remquo(float, float, private int*);
BUILTIN half remquo(half x, half y, private int* quotient) {
  return remquo((float)x, (float)y, quotient);
}
IN_OTHER_SPACES(2, remquo, int)

// In float, the sum could be rounded onto a tie between two halves.
BUILTIN half convert_half(double);
BUILTIN half fma(half a, half b, half c) { return convert_half((double)a * b + c); }
