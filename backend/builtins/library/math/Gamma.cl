// The gamma functions, for float and double. Both compute in double.
#include "Real.h"

#if BITS(T) == 32

BUILTIN double tgamma(double);
BUILTIN double lgamma_r(double, private int*);

BUILTIN float tgamma(float x) { return tgamma((double)x); }
BUILTIN float lgamma_r(float x, private int* sign) { return lgamma_r((double)x, sign); }

#else

BUILTIN T exp(T), log(T), log1p(T), powr(T, T), sinpi(T);

/// Stirling's series serves from here on. Below, the recurrence makes factorials exact.
#define LARGE 24
#define SQRT_2_PI 2.5066282746310005024
#define LOG_SQRT_2_PI 0.91893853320467274178

HELPER T stirlingSeries(T a) {
  T t = 1 / a, z = t * t;
  return t *
         MAD(z, MAD(z, MAD(z, MAD(z, 1.0 / 1188, -1.0 / 1680), 1.0 / 1260), -1.0 / 360), 1.0 / 12);
}

/// tgamma(x) is product / (1 + excess) from 1/2 on, and 1 / product / (1 + excess) below.
typedef struct {
  T product, excess;
} Recurrence;

/// Steps to within 1/2 of 1. Every factor is exact.
HELPER Recurrence recur(T x) {
  T product = 1, r = x - 1;
  if (x < 0.5)
    for (r = x, product = x; r < -0.5; product *= r) r += 1;
  for (; r > 0.5; r -= 1) product *= r;
  return (Recurrence){product, r * POLYNOMIAL(gamma, r)};
}

HELPER bool isPole(T x) { return x <= 0 && FLOOR(x) == x; }

BUILTIN T tgamma(T x) {
  if (x < 0 && isPole(x)) return NOT_A_NUMBER;
  if (ABS(x) < LARGE) {
    Recurrence steps = recur(x);
    return (x < 0.5 ? 1 / steps.product : steps.product) / (1 + steps.excess);
  }
  // tgamma(a) = root * rest, in two factors since a^a overflows long before it.
  T a = atMost(ABS(x), 200.0);
  T root = powr(a, a / 2 - 0.25);
  T rest = root * exp(-a) * SQRT_2_PI * exp(stirlingSeries(a));
  return x > 0 ? root * rest : M_PI / (sinpi(x) * a * rest) / root;
}

BUILTIN T lgamma_r(T x, private int* sign) {
  *sign = isPole(x) ? 0 : x < 0 && FLOOR(x) != 2 * FLOOR(x / 2) ? -1 : 1;
  T a = ABS(x);
  if (isPole(x) || a == INF) return INF;
  if (a < LARGE) {
    Recurrence steps = recur(x);
    T logProduct = log(ABS(steps.product));
    return (x < 0.5 ? -logProduct : logProduct) - log1p(steps.excess);
  }
  T positive = MAD(a - 0.5, log(a) - 1, LOG_SQRT_2_PI - 0.5 + stirlingSeries(a));
  return x > 0 ? positive : log(M_PI / ABS(sinpi(x) * a)) - positive;
}

#endif

IN_OTHER_SPACES(1, lgamma_r, int)

BUILTIN T lgamma(T x) {
  int sign;
  return lgamma_r(x, &sign);
}
