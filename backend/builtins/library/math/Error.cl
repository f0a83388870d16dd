// The error functions, for float and double.
#include "Exponential.h"

BUILTIN T erf(T x) {
  // The tail runs from 1 to where the result rounds to 1.
  T a = ABS(x), radius = BY_TYPE(1.5f, 2.5);
  T log2 = POLYNOMIAL(erfTail, atMost(a - (1 + radius), radius));
  T exponent = log2 + ROUNDER;
  T tail = MAD(quickExp2(log2 - (exponent - ROUNDER)), -normalFactor(exponent), (T)1);
  return COPYSIGN(a >= 1 ? tail : MAD(a, POLYNOMIAL(erf, a * a), a), x);
}

BUILTIN T erfc(T x) {
  // Beyond this the result is zero.
  T a = atMost(ABS(x), BY_TYPE(10.1f, 27.3));
  T inverse = quotient(1, a + 3);
  T factor = POLYNOMIAL(erfc, (a - 3) * inverse) * inverse;
  Pair square = exactProduct(a, a);
  Scaled result = scaledExp(-square.high);
  result.fraction *= MAD(factor, -square.low, factor);
  return choose(x == 0, 1, choose(x < 0, 2 - scale(result), scale(result)));
}
