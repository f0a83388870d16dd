// The gamma functions, for float and double.
#include "Real.h"

BUILTIN T exp(T), log(T), powr(T, T), sinpi(T);

/// Stirling's series serves from here on. Below, the recurrence gives every factorial that T holds.
#define LARGE BY_TYPE(15, 24)
#define SQRT_2_PI ((T)2.5066282746310005024)
#define LOG_SQRT_2_PI 0.91893853320467274178

static constant T stirlingPolynomial[] = {1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680,
                                          1.0 / 1188};

HELPER T stirlingSeries(T a) {
  T t = 1 / a;
  return t * POLYNOMIAL(stirling, t * t);
}

/// tgamma(x) is tgamma(2 + r) times the product, or divided by it.
typedef struct {
  T r, product;
  bool divides;
} Recurrence;

HELPER Recurrence recur(T x) {
  T whole = RINT(x), product = 1;
  // A subtraction, so that a zero x stays a factor with its sign.
  for (T n = atMost(whole, 2); n < atLeast(whole, 2); n += 1) product *= n - (whole - x);
  return (Recurrence){x - whole, product, whole < 2};
}

HELPER bool isPole(T x) { return x <= 0 && FLOOR(x) == x; }

BUILTIN T tgamma(T x) {
  if (x < 0 && isPole(x)) return NOT_A_NUMBER;
  if (ABS(x) < LARGE) {
    Recurrence steps = recur(x);
    T near = MAD(steps.r, POLYNOMIAL(gamma, steps.r), (T)1);
    return steps.divides ? near / steps.product : near * steps.product;
  }
  // tgamma(a) = root * rest, in two factors since a^a overflows long before it.
  T a = atMost(ABS(x), BY_TYPE(44, 200));
  T root = powr(a, a / 2 - (T)0.25);
  T rest = root * exp(-a) * SQRT_2_PI * exp(stirlingSeries(a));
  return x > 0 ? root * rest : (T)M_PI / (sinpi(x) * a * rest) / root;
}

BUILTIN T lgamma_r(T x, private int* sign) {
  *sign = isPole(x) ? 0 : x < 0 && FLOOR(x) != 2 * FLOOR(x / 2) ? -1 : 1;
  T a = ABS(x);
  if (isPole(x) || a == INF) return INF;
  if (a < LARGE) {
    Recurrence steps = recur(x);
    T logProduct = log(ABS(steps.product));
    return MAD(steps.r, POLYNOMIAL(logGamma, steps.r), steps.divides ? -logProduct : logProduct);
  }
  T positive = MAD(a - (T)0.5, log(a) - 1, (T)(LOG_SQRT_2_PI - 0.5) + stirlingSeries(a));
  return x > 0 ? positive : log((T)M_PI / ABS(sinpi(x) * a)) - positive;
}
IN_OTHER_SPACES(1, lgamma_r, int)

BUILTIN T lgamma(T x) {
  int sign;
  return lgamma_r(x, &sign);
}
