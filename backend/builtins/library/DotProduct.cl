// cl_khr_integer_dot_product: sums of the products of four pairs of bytes.
#include "Library.h"

#define BYTE_s char
#define BYTE_u uchar

// Bytes are taken from the words by shifts, which work on all lanes of a vector at once.
#define PRODUCT(a, b, shift) (BYTE_##a)(x >> shift) * (BYTE_##b)(y >> shift)

#define DOT_PRODUCTS(a, b, Sum)                                                                    \
  BUILTIN Sum dot_4x8packed_##a##b##_##Sum(uint x, uint y) {                                       \
    return PRODUCT(a, b, 0) + PRODUCT(a, b, 8) + PRODUCT(a, b, 16) + PRODUCT(a, b, 24);            \
  }                                                                                                \
  BUILTIN Sum dot_acc_sat_4x8packed_##a##b##_##Sum(uint x, uint y, Sum sum) {                      \
    return __builtin_elementwise_add_sat(dot_4x8packed_##a##b##_##Sum(x, y), sum);                 \
  }                                                                                                \
  BUILTIN Sum dot(VECTOR(BYTE_##a, 4) x, VECTOR(BYTE_##b, 4) y) {                                  \
    return dot_4x8packed_##a##b##_##Sum(as_uint(x), as_uint(y));                                   \
  }                                                                                                \
  BUILTIN Sum dot_acc_sat(VECTOR(BYTE_##a, 4) x, VECTOR(BYTE_##b, 4) y, Sum sum) {                 \
    return dot_acc_sat_4x8packed_##a##b##_##Sum(as_uint(x), as_uint(y), sum);                      \
  }

DOT_PRODUCTS(u, u, uint)
DOT_PRODUCTS(s, s, int)
DOT_PRODUCTS(u, s, int)
DOT_PRODUCTS(s, u, int)
