// The math functions that are an instruction or a few, for half, float and double.
#include "Real.h"

BUILTIN T fabs(T x) { return ABS(x); }
BUILTIN T copysign(T x, T y) { return COPYSIGN(x, y); }
BUILTIN T floor(T x) { return FLOOR(x); }
BUILTIN T ceil(T x) { return CEIL(x); }
BUILTIN T trunc(T x) { return TRUNC(x); }
BUILTIN T rint(T x) { return RINT(x); }
BUILTIN T sqrt(T x) { return SQRT(x); }
BUILTIN T mad(T a, T b, T c) { return MAD(a, b, c); }

BUILTIN T round(T x) {
  T belowHalf = fromBits(bitsOf((T)0.5) - 1);
  return TRUNC((T)(x + COPYSIGN(belowHalf, x)));
}

#if BITS(T) > 16
BUILTIN T fma(T a, T b, T c) { return FMA(a, b, c); }
BUILTIN T rsqrt(T x) { return 1 / SQRT(x); }
#endif

BUILTIN T fmin(T x, T y) { return __builtin_elementwise_minnum(x, y); }
BUILTIN T fmax(T x, T y) { return __builtin_elementwise_maxnum(x, y); }
BUILTIN T minmag(T x, T y) {
  return choose(ABS(x) < ABS(y), x, choose(ABS(y) < ABS(x), y, fmin(x, y)));
}
BUILTIN T maxmag(T x, T y) {
  return choose(ABS(x) > ABS(y), x, choose(ABS(y) > ABS(x), y, fmax(x, y)));
}
BUILTIN T fdim(T x, T y) { return x <= y ? (T)0 : (T)(x - y); }

BUILTIN T nan(U code) { return fromBits(bitsOf(NOT_A_NUMBER) | code & FRACTION_MASK); }

BUILTIN T nextafter(T x, T toward) {
  U stepped = bitsOf(x) + ((x < toward) == (x > 0) ? 1 : -1);
  T next = x == 0 ? COPYSIGN(fromBits(1), toward) : fromBits(stepped);
  return x == toward ? toward : x != x || toward != toward ? NOT_A_NUMBER : next;
}

BUILTIN T modf(T x, private T* whole) {
  *whole = TRUNC(x);
  return COPYSIGN(ABS(x) == INF ? (T)0 : (T)(x - TRUNC(x)), x);
}
IN_OTHER_SPACES(1, modf, T)

BUILTIN T fract(T x, private T* whole) {
  *whole = FLOOR(x);
  T fraction = atMost(x - FLOOR(x), fromBits(bitsOf((T)1) - 1));
  return x == 0 || ABS(x) == INF ? COPYSIGN((T)0, x) : fraction;
}
IN_OTHER_SPACES(1, fract, T)
