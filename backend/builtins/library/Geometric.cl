// Geometric functions, for each floating-point type T and each width N up to 4.
#include "Library.h"

typedef VECTOR(T, N) Vector;

// Half precision has too little range for a sum of squares.
#if BITS(T) == 64
#define Real double
#define HUGE_SCALE 0x1p600
#define SAFE_SUM (DBL_MIN / DBL_EPSILON)
#else
#define Real float
#define HUGE_SCALE 0x1p90f
#define SAFE_SUM (FLT_MIN / FLT_EPSILON)
#endif
typedef VECTOR(Real, N) Reals;

#if N + 0
#define CONVERT(x, type) __builtin_convertvector(x, type)

HELPER Real sumOfProducts(Reals a, Reals b) {
  Real sum = a.x * b.x;
#pragma unroll
  for (int i = 1; i < N; ++i) sum = MAD(a[i], b[i], sum);
  return sum;
}
#else
#define CONVERT(x, type) ((type)(x))

HELPER Real sumOfProducts(Real a, Real b) { return a * b; }
#endif

HELPER Reals widen(Vector x) { return CONVERT(x, Reals); }
HELPER bool outOfRange(Real sum) { return sum < SAFE_SUM || sum == INFINITY; }
HELPER Real scaleFor(Real sum) { return sum < 1 ? HUGE_SCALE : 1 / HUGE_SCALE; }

HELPER Real lengthOf(Reals p) {
#if N + 0
  Real sum = sumOfProducts(p, p);
  Real result = SQRT(sum);
  if (rarely(outOfRange(sum))) {
    p *= scaleFor(sum);
    result = SQRT(sumOfProducts(p, p)) / scaleFor(sum);
  }
  return result;
#else
  return ABS(p);
#endif
}

BUILTIN T dot(Vector a, Vector b) { return sumOfProducts(widen(a), widen(b)); }
BUILTIN T length(Vector p) { return lengthOf(widen(p)); }
BUILTIN T distance(Vector a, Vector b) { return lengthOf(widen(a) - widen(b)); }

BUILTIN Vector normalize(Vector given) {
  Reals p = widen(given);
  Real sum = sumOfProducts(p, p);
  Reals result = p * (1 / SQRT(sum));
  if (rarely(outOfRange(sum))) {
    Real scale = scaleFor(sum);
    Reals scaled = p * scale;
    if (sumOfProducts(scaled, scaled) == INFINITY) {
      p = scaled = COPYSIGN(ABS(p) == (Real)INFINITY ? (Reals)1 : (Reals)0, p);
      scale = 1;
    }
    sum = sumOfProducts(scaled, scaled);
    Real inverse = sum == 0 ? 1 : 1 / SQRT(sum);
    // Scaled down first, small elements would lose bits.
    result = scale > 1 ? scaled * inverse : p * inverse * scale;
  }
  return CONVERT(result, Vector);
}

#if N + 0 >= 3
BUILTIN Vector cross(Vector left, Vector right) {
  Reals a = widen(left), b = widen(right), product = 0;
  // Not fused, so that parallel vectors give exactly zero.
  product.xyz = a.yzx * b.zxy - a.zxy * b.yzx;
  return CONVERT(product, Vector);
}
#endif

#if BITS(T) == 32
BUILTIN T fast_length(Vector p) { return SQRT(dot(p, p)); }
BUILTIN T fast_distance(Vector a, Vector b) { return fast_length(a - b); }

BUILTIN Vector fast_normalize(Vector p) {
  T sum = dot(p, p);
  return p * (sum == 0 ? 1 : 1 / SQRT(sum));
}
#endif
