// Arc sine, cosine and tangent, for float and double. Each is written once for a unit in which a
// half turn is either pi or 1.
#include "Quick.h"

#define PI ((T)M_PI)

HELPER T inUnit(T radians, T halfTurn) { return halfTurn == PI ? radians : radians * (T)M_1_PI; }

/// asin(a) up to a = 1/2, and beyond that half of acos(a).
HELPER T smallAngle(T a, T halfTurn) {
  T z = a > (T)0.5 ? MAD(a, (T)-0.5, (T)0.5) : a * a;
  T sine = a > (T)0.5 ? squareRoot(z) : a;
  return inUnit(MAD(sine * z, POLYNOMIAL(asin, z), sine), halfTurn);
}

HELPER T arcSine(T x, T halfTurn) {
  T angle = smallAngle(ABS(x), halfTurn);
  return COPYSIGN(ABS(x) > (T)0.5 ? MAD(angle, (T)-2, halfTurn / 2) : angle, x);
}

HELPER T arcCosine(T x, T halfTurn) {
  T angle = COPYSIGN(smallAngle(ABS(x), halfTurn), x);
  return ABS(x) > (T)0.5 ? MAD(angle, (T)2, x < 0 ? halfTurn : 0) : halfTurn / 2 - angle;
}

HELPER T arcTangent(T x, T halfTurn) {
  bool steep = ABS(x) > 1;
  T t = steep ? 1 / ABS(x) : ABS(x);
  T angle = inUnit(ODD_POLYNOMIAL(atan, t), halfTurn);
  return COPYSIGN(steep ? halfTurn / 2 - angle : angle, x);
}

HELPER T arcTangent(T y, T x, T halfTurn) {
  bool steep = ABS(y) > ABS(x);
  T t = (steep ? ABS(x) : ABS(y)) / (steep ? ABS(y) : ABS(x));
  T angle = inUnit(ODD_POLYNOMIAL(atan, t), halfTurn);
  // Two zeros or two infinities have no quotient.
  angle = ABS(x) != ABS(y) ? angle : x == 0 ? 0 : halfTurn / 4;
  angle = steep ? halfTurn / 2 - angle : angle;
  return COPYSIGN(AS(S, x) < 0 ? halfTurn - angle : angle, y);
}

BUILTIN T asin(T x) { return arcSine(x, PI); }
BUILTIN T acos(T x) { return arcCosine(x, PI); }
BUILTIN T atan(T x) { return arcTangent(x, PI); }
BUILTIN T atan2(T y, T x) { return arcTangent(y, x, PI); }
BUILTIN T asinpi(T x) { return arcSine(x, 1); }
BUILTIN T acospi(T x) { return arcCosine(x, 1); }
BUILTIN T atanpi(T x) { return arcTangent(x, 1); }
BUILTIN T atan2pi(T y, T x) { return arcTangent(y, x, 1); }
