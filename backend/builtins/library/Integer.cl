// Integer functions, for each integer type T.
#include "Library.h"

#define TWICE_char short
#define TWICE_uchar ushort
#define TWICE_short int
#define TWICE_ushort uint
#define TWICE_int long
#define TWICE_uint ulong
#define TWICE_long _BitInt(128)
#define TWICE_ulong unsigned _BitInt(128)
typedef CAT(TWICE_, T) Wide;

BUILTIN T min(T x, T y) { return MIN(x, y); }
BUILTIN T max(T x, T y) { return MAX(x, y); }
BUILTIN T clamp(T x, T low, T high) { return CLAMP(x, low, high); }

BUILTIN U abs(T x) { return x < 0 ? -(U)x : (U)x; }
BUILTIN U abs_diff(T x, T y) { return (U)MAX(x, y) - (U)MIN(x, y); }

BUILTIN T add_sat(T x, T y) { return __builtin_elementwise_add_sat(x, y); }
BUILTIN T sub_sat(T x, T y) { return __builtin_elementwise_sub_sat(x, y); }

BUILTIN T hadd(T x, T y) { return (x & y) + ((x ^ y) >> 1); }
BUILTIN T rhadd(T x, T y) { return (x | y) - ((x ^ y) >> 1); }

BUILTIN T clz(T x) { return __builtin_clzg((U)x, BITS(T)); }
BUILTIN T ctz(T x) { return __builtin_ctzg((U)x, BITS(T)); }
BUILTIN T popcount(T x) { return __builtin_popcountg((U)x); }
BUILTIN T rotate(T x, T count) { return CAT(__builtin_rotateleft, BITS(T))(x, count); }

// cl_khr_extended_bit_ops. A field may be empty or fill the type, and an empty one may lie just
// past its end. OpenCL C takes a shift's count modulo the width, so all shifts here are defined.
HELPER U lowBits(uint count) { return count >= BITS(T) ? (U)-1 : ((U)1 << count) - 1; }

BUILTIN T bitfield_insert(T base, T insert, uint offset, uint count) {
  U mask = lowBits(count) << offset;
  return (U)base & ~mask | (U)insert << offset & mask;
}

BUILTIN U bitfield_extract_unsigned(T base, uint offset, uint count) {
  return (U)base >> offset & lowBits(count);
}

BUILTIN S bitfield_extract_signed(T base, uint offset, uint count) {
  U sign = lowBits(count) ^ lowBits(count) >> 1;
  return (bitfield_extract_unsigned(base, offset, count) ^ sign) - sign;
}

BUILTIN T bit_reverse(T x) { return CAT(__builtin_bitreverse, BITS(T))(x); }

BUILTIN T mul_hi(T x, T y) { return (Wide)x * (Wide)y >> BITS(T); }
BUILTIN T mad_hi(T x, T y, T z) { return (U)mul_hi(x, y) + (U)z; }

BUILTIN T mad_sat(T x, T y, T z) {
  Wide exact = (Wide)x * (Wide)y + (Wide)z;
  return CLAMP(exact, (Wide)LOWEST(T), (Wide)HIGHEST(T));
}

#if BITS(T) < 64
BUILTIN Wide upsample(T high, U low) { return (Wide)high << BITS(T) | low; }
#endif

#if BITS(T) == 32
// These compute indices, and plain arithmetic lets the vectoriser see that those are contiguous.
BUILTIN T mul24(T x, T y) { return x * y; }
BUILTIN T mad24(T x, T y, T z) { return x * y + z; }
#endif
