// Powers and roots, for float and double.
#include "Exponential.h"
#include "Logarithm.h"

/// log2(1 + f), from log(1 + f) = 2 atanh(s). A power magnifies its error by up to BIAS. The low
/// part may reach a hundredth of the high one.
HELPER Pair preciseLog2(T f) {
  T inverse = quotient(1, 2 + f);
  T s = f * inverse, z = s * s;
  T sLow = FMA(-s, f, MAD(s, (T)-2, f)) * inverse;
#if BITS(T) == 32
  Pair atanh = {s, MAD(z, MAD(s, POLYNOMIAL(atanh, z), sLow), sLow)};
#else
  Pair cube = exactProduct(s, z);
  cube.low = MAD(s, FMA(s, s, -z), cube.low);
  T third = cube.high * (1.0 / 3);
  T thirdLow = (FMA(third, -3.0, cube.high) + cube.low) * (1.0 / 3);
  Pair atanh = exactSum(s, third);
  atanh.low +=
      MAD(z, MAD(cube.high, POLYNOMIAL(atanhTail, z), MAD(z, sLow, sLow)), sLow + thirdLow);
#endif
  Pair product = exactProduct(atanh.high, (T)(2 * M_LOG2E));
  product.low = MAD(atanh.low, (T)(2 * M_LOG2E), MAD(atanh.high, 2 * LOG2_E_LOW, product.low));
  return product;
}

/// x^(y + yLow), for x >= 0.
HELPER Power raise(T x, T y, T yLow, bool hasLow) {
  Split parts = split(x);
  Pair fraction = preciseLog2(parts.f);
  Pair rough = exactSum(parts.exponent, fraction.high);
  Pair log2 = exactSum(rough.high, rough.low + fraction.low);
  T exponent = MAD(y, log2.high, ROUNDER);
  T r = MAD(y, log2.low, FMA(y, log2.high, ROUNDER - exponent));
  if (hasLow) r = MAD(yLow, log2.high, r);
  return (Power){{smallExp2(r), exponent}, y * rough.high};
}

HELPER Power raise(T x, T y) { return raise(x, y, 0, false); }
HELPER Power raise(T x, T y, T yLow) { return raise(x, y, yLow, true); }

/// The estimate makes 0^0, 1^infinity and infinity^0 not a number.
BUILTIN T powr(T x, T y) { return valueOf(raise(x, y)); }

BUILTIN T pow(T x, T y) {
  T a = ABS(x);
  Power power = raise(a, y);
  T result = scaleOrdinary(power.value);
  if (rarely(!(x > 0 & isOrdinary(power.estimate)))) {
    bool whole = TRUNC(y) == y, odd = whole & TRUNC(y / 2) != y / 2;
    result = flipSign(anyValue(power), odd ? bitsOf(x) : 0);
    result = x < 0 & a < INF & !whole ? NOT_A_NUMBER : result;
    result = y == 0 | x == 1 | (a == 1 & ABS(y) == INF) ? 1 : result;
  }
  return result;
}

BUILTIN T pown(T x, int n) {
  Pair y = BITS(T) == 32 ? exactSum(n & ~0xFF, n & 0xFF) : (Pair){n, 0};
  T result = flipSign(anyValue(raise(ABS(x), y.high, y.low)), n & 1 ? bitsOf(x) : 0);
  return n == 0 ? 1 : result;
}

BUILTIN T rootn(T x, int n) {
  T y = 1 / (T)n;
  T result = flipSign(anyValue(raise(ABS(x), y, FMA(-y, (T)n, (T)1) * y)), n & 1 ? bitsOf(x) : 0);
  return n == 0 | (x < 0 & !(n & 1)) ? NOT_A_NUMBER : result;
}

#ifdef HAS_ESTIMATES
BUILTIN T cbrt(T x) {
  T root = estimateNormalExp2(estimateLog2(ABS(x)) * (1.0f / 3));
  root = FMA(FMA(ABS(x), estimateInverse(root * root), -root), 1.0f / 3, root);
  return choose(x + x == x, x, COPYSIGN(root, x));
}
#else
BUILTIN T cbrt(T x) {
  // Moved away from both ends of the range, by a cube.
  bool small = ABS(x) < 1;
  T a = ABS(x) * (small ? (T)0x1p72 : (T)0x1p-72);
  // A third of the bits is a third of the logarithm, to within 4%.
  int top = (int)(bitsOf(a) >> (BITS(T) - 32)) * (1.0f / 3);
  T root =
      fromBits(((U)top << (BITS(T) - 32)) + (U)((BIAS * 2.0 / 3 - 0.034) * (FRACTION_MASK + 1)));
  // Halley's steps treble the correct digits, and Newton's last one doubles them.
#pragma unroll
  for (int i = 0; i < BY_TYPE(1, 2); ++i) {
    T cube = root * root * root;
    root *= quotient(MAD(a, (T)2, cube), MAD(cube, (T)2, a));
  }
  root = MAD(quotient(a, root * root) - root, (T)(1.0 / 3), root);
  root *= small ? (T)0x1p-24 : (T)0x1p24;
  return a > 0 & a < INF ? COPYSIGN(root, x) : x;
}
#endif

BUILTIN T hypot(T x, T y) {
  T sum = MAD(x, x, y * y);
  T result = SQRT(sum);
  if (rarely(!(sum >= SMALLEST_NORMAL / EPSILON & sum < INF))) {
    T up = twoTo(BIAS * 3 / 4), down = 1 / up;
    T a = x * (sum < 1 ? up : down), b = y * (sum < 1 ? up : down);
    result = SQRT(MAD(a, a, b * b)) * (sum < 1 ? down : up);
    result = ABS(x) == INF | ABS(y) == INF ? INF : result;
  }
  return result;
}
