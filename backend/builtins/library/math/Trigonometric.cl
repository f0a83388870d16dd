// Sine, cosine and tangent, for float and double.
#include "Quick.h"

// Pi in three parts. All are positive, so that subtracting no multiple of them keeps a zero's sign.
#define PI_1 BY_TYPE(0x1.921fb4p+1f, 0x1.921fb54442d18p+1)
#define PI_2 BY_TYPE(0x1.4442dp-23f, 0x1.1a62633145c06p-53)
#define PI_3 BY_TYPE(0x1.84698ap-47f, 0x1.c1cd129024e09p-106)

/// Up to here, three parts are enough.
#define MODERATE BY_TYPE(0x1p16f, 0x1p30)

/// x - n * turns * pi.
HELPER T subtractPi(T x, T n, T turns) {
  return FMA(n, -turns * PI_3, FMA(n, -turns * PI_2, FMA(n, -turns * PI_1, x)));
}

/// r + r^3 P(r^2). Adding zero to the negative factor keeps the sign of a zero r.
#define SINE(name, r) MAD(r, MAD((r) * (r), POLYNOMIAL(name, (r) * (r)), (T)0), r)

typedef struct {
  T sine, cosine;
} Point;

/// At r + quarters * pi / 2, where |r| <= pi / 4.
HELPER Point pointAt(T r, U quarters) {
  T sine = SINE(sin, r), cosine = MAD(r * r, POLYNOMIAL(cos, r * r), (T)1);
  bool swapped = quarters & 1;
  return (Point){flipSign(swapped ? cosine : sine, quarters << (BITS(T) - 2)),
                 flipSign(swapped ? sine : cosine, quarters + 1 << (BITS(T) - 2))};
}

/// sin(x + quarters * pi / 2), for any |x| > 1.
RARE_PATH double __sine_of_huge(double x, int quarters);

#if BITS(T) == 64
/// The bits of 2 / pi, after one word for those before the point.
static constant ulong twoOverPi[] = {
    0x0000000000000000, 0xA2F9836E4E441529, 0xFC2757D1F534DDC0, 0xDB6295993C439041,
    0xFE5163ABDEBBC561, 0xB7246E3A424DD2E0, 0x06492EEA09D1921C, 0xFE1DEB1CB129A73E,
    0xE88235F52EBB4484, 0xE99C7026B45F7E41, 0x3991D639835339F4, 0x9C845F8BBDF9283B,
    0x1FF897FFDE05980F, 0xEF2F118B5A0A6D1F, 0x6D367ECF27CB09B7, 0x4F463F669E5FEA2D,
    0x7527BAC7EBE5F17B, 0x3D0739F78A5292EA, 0x6BFB5FB11F8D5D08, 0x56033046FC7B6BAB};

HELPER ulong wordAt(uint bit) {
  return twoOverPi[bit / 64] << bit % 64 | twoOverPi[bit / 64 + 1] >> 1 >> 63 - bit % 64;
}

// Payne and Hanek's reduction: x is an integer times a power of two, so the earlier bits of 2 / pi
// add only whole turns, and 192 of the rest are enough.
RARE_PATH double __sine_of_huge(double x, int quarters) {
  if (!(ABS(x) < INF)) return NOT_A_NUMBER;
  typedef unsigned _BitInt(128) Wide;
  Wide integer = bitsOf(x) & FRACTION_MASK | FRACTION_MASK + 1;
  uint bit = (bitsOf(ABS(x)) >> FRACTION_BITS) - BIAS - FRACTION_BITS + 62;
  Wide turns = (integer * wordAt(bit) << 64) + integer * wordAt(bit + 64) +
               (integer * wordAt(bit + 128) >> 64);
  if (x < 0) turns = -turns;

  // What lies beyond the nearest quarter turn, in pieces that are exact as doubles.
  _BitInt(128) rest = turns << 2;
  Pair sum = exactSum((long)(rest >> 75) * 0x1p-53, (long)(rest >> 22 & (1l << 53) - 1) * 0x1p-106);
  sum.low += (int)(rest & (1 << 22) - 1) * 0x1p-128;
  double r = FMA(sum.high, PI_1 / 2, MAD(sum.high, PI_2 / 2, sum.low * (PI_1 / 2)));
  return pointAt(r, (ulong)(turns >> 126) + (rest < 0) + quarters).sine;
}
#define HUGE_SINE __sine_of_huge
#else
// Floats are passed as such, so that callers need not convert a whole vector.
RARE_PATH float __sine_of_huge_float(float x, int quarters) { return __sine_of_huge(x, quarters); }
#define HUGE_SINE __sine_of_huge_float
#endif

/// sin(x - n * pi), where `rounded` holds the number of sign changes in its lowest bits.
HELPER T sineOfRest(T x, T n, T rounded) {
  T r = subtractPi(x, n, 1);
  // Rounding could lift a peak above 1, which acos and sqrt(1 - s * s) would not take.
  T sine = limit(SINE(sinHalfTurn, r), 1);
  return fromBits(bitsOf(sine) ^ bitsOf(rounded) << (BITS(T) - 1));
}

/// These three lose accuracy beyond MODERATE.
BUILTIN T __moderate_sin(T x) {
  T rounded = MAD(x, (T)M_1_PI, ROUNDER);
  return sineOfRest(x, rounded - ROUNDER, rounded);
}

BUILTIN T __moderate_cos(T x) {
  T rounded = MAD(ABS(x), (T)M_1_PI, (T)0.5) + ROUNDER;
  return sineOfRest(ABS(x), rounded - ROUNDER - (T)0.5, rounded);
}

HELPER Point moderatePoint(T x) {
  T rounded = MAD(x, (T)M_2_PI, ROUNDER);
  return pointAt(subtractPi(x, rounded - ROUNDER, 0.5), bitsOf(rounded));
}

BUILTIN T __moderate_tan(T x) {
  Point point = moderatePoint(x);
  return point.sine / point.cosine;
}

BUILTIN T sin(T x) {
  T result = __moderate_sin(x);
  if (rarely(ABS(x) > MODERATE)) result = HUGE_SINE(x, 0);
  return result;
}

BUILTIN T cos(T x) {
  T result = __moderate_cos(x);
  if (rarely(ABS(x) > MODERATE)) result = HUGE_SINE(x, 1);
  return result;
}

BUILTIN T sincos(T x, private T* cosine) {
  Point point = moderatePoint(x);
  if (rarely(ABS(x) > MODERATE)) point = (Point){HUGE_SINE(x, 0), HUGE_SINE(x, 1)};
  *cosine = point.cosine;
  return point.sine;
}
IN_OTHER_SPACES(1, sincos, T)

BUILTIN T tan(T x) {
  T cosine, sine = sincos(x, &cosine);
  return quotient(sine, cosine);
}

/// At pi * x, with zeros signed as the specification lists them.
HELPER Point pointAtHalfTurns(T x) {
  T withinTurn = MAD(RINT(x / 2), (T)-2, x);
  T rounded = MAD(withinTurn, (T)2, ROUNDER);
  T r = MAD(rounded - ROUNDER, (T)-0.5, withinTurn);
  Point point = pointAt(FMA(r, PI_1, r * PI_2), bitsOf(rounded));
  return (Point){point.sine == 0 ? COPYSIGN((T)0, x) : point.sine, point.cosine + 0};
}

BUILTIN T sinpi(T x) { return pointAtHalfTurns(x).sine; }
BUILTIN T cospi(T x) { return pointAtHalfTurns(x).cosine; }

BUILTIN T tanpi(T x) {
  Point point = pointAtHalfTurns(x);
  return point.sine / point.cosine;
}
