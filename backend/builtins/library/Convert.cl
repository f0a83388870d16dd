// Conversions to each type T.
#include "Library.h"

enum Rounding { ToNearest, TowardZero, TowardPositive, TowardNegative };

#define ROUNDING_rte ToNearest
#define ROUNDING_rtz TowardZero
#define ROUNDING_rtp TowardPositive
#define ROUNDING_rtn TowardNegative
#define ROUNDING (IS_REAL(T) ? ToNearest : TowardZero)

#if IS_REAL(T)
/// Corrects the nearest value, given whether it is larger or smaller in magnitude than the exact.
HELPER T redirect(T nearest, bool larger, bool smaller, enum Rounding rounding) {
  if (rounding == ToNearest) return nearest;
  bool outward = rounding == (AS(S, nearest) < 0 ? TowardNegative : TowardPositive);
  return AS(T, (S)(AS(S, nearest) + (outward ? smaller : -larger)));
}
#endif

#define FROM float
#include "ConvertFrom.h"
#define FROM double
#include "ConvertFrom.h"
#define FROM half
#include "ConvertFrom.h"
#define FROM char
#include "ConvertFrom.h"
#define FROM uchar
#include "ConvertFrom.h"
#define FROM short
#include "ConvertFrom.h"
#define FROM ushort
#include "ConvertFrom.h"
#define FROM int
#include "ConvertFrom.h"
#define FROM uint
#include "ConvertFrom.h"
#define FROM long
#include "ConvertFrom.h"
#define FROM ulong
#include "ConvertFrom.h"
