// Powers as fraction * 2^n, for the functions that are built on them.
#pragma once

#include "Quick.h"

// The high parts are short enough that their products with an exponent are exact.
#define LN2_HIGH BY_TYPE(0x1.62e4p-1f, 0x1.62e42fefa3p-1)
#define LN2_LOW BY_TYPE(0x1.7f7d1cp-20f, 0x1.3de6af278ece6p-42)
#define LOG10_2_HIGH BY_TYPE(0x1.344p-2f, 0x1.34413509f7p-2)
#define LOG10_2_LOW BY_TYPE(0x1.3509f8p-18f, 0x1.3fde623e2566bp-43)

/// What M_LOG2E lacks as a T.
#define LOG2_E_LOW BY_TYPE(0x1.4ae0cp-26f, 0x1.777d0ffda0d24p-56)

/// Two to a power beyond this is infinite or zero, and `scale` still works at it.
#define EXPONENT_LIMIT ((T)(BIAS * 3 / 2))

typedef struct {
  T fraction;
  /// n + ROUNDER.
  T exponent;
} Scaled;

/// In two factors, so that the result may be subnormal or overflow.
HELPER T scale(Scaled value) {
  U twoFields = bitsOf(value.exponent) + 2 * BIAS;
  U first = twoFields >> 1 << FRACTION_BITS;
  return value.fraction * fromBits(first) * fromBits((twoFields << FRACTION_BITS) - first);
}

/// 2^n, which must be normal.
HELPER T normalFactor(T exponent) { return fromBits(bitsOf(exponent) + BIAS << FRACTION_BITS); }

/// Splits x into n ln 2 and a rest, which stands in `fraction`.
HELPER Scaled reduceByLn2(T x) {
  T exponent = MAD(x, (T)M_LOG2E, ROUNDER);
  T n = exponent - ROUNDER;
  return (Scaled){MAD(n, -LN2_LOW, MAD(n, -LN2_HIGH, x)), exponent};
}

/// For |r| <= 1/2.
HELPER T smallExp2(T r) { return MAD(r, POLYNOMIAL(exp2, r), (T)1); }

#ifdef HAS_ESTIMATES
/// The same, to within 2 ulp.
HELPER T quickExp2(T r) { return estimateNormalExp2(r); }

HELPER Scaled scaledExp(T x) {
  T exponent = MAD(x, (T)M_LOG2E, ROUNDER);
  return (Scaled){quickExp2(FMA(x, LOG2_E_LOW, FMA(x, (T)M_LOG2E, ROUNDER - exponent))), exponent};
}
#else
HELPER T quickExp2(T r) { return smallExp2(r); }

HELPER Scaled scaledExp(T x) {
  Scaled reduced = reduceByLn2(x);
  T r = reduced.fraction;
  return (Scaled){MAD(r, POLYNOMIAL(exp, r), (T)1), reduced.exponent};
}
#endif

/// Two to this power is not near the ends of the normal numbers.
HELPER bool isOrdinary(T log2) { return ABS(log2) < BIAS * 31 / 32; }

HELPER T scaleOrdinary(Scaled value) {
  return fromBits(bitsOf(value.fraction) + (bitsOf(value.exponent) << FRACTION_BITS));
}

/// Of an argument that was not limited, so that `value` means nothing beyond EXPONENT_LIMIT.
typedef struct {
  Scaled value;
  /// Near log2 of the power, also where that is infinite.
  T estimate;
} Power;

HELPER T anyValue(Power power) {
  T value = choose(power.estimate < -EXPONENT_LIMIT, 0, scale(power.value));
  return choose(power.estimate > EXPONENT_LIMIT, INF, value);
}

HELPER T valueOf(Power power) {
  T value = scaleOrdinary(power.value);
  if (rarely(!isOrdinary(power.estimate))) value = anyValue(power);
  return value;
}
