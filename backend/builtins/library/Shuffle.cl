// shuffle and shuffle2, for each type T. With a constant mask they fold into one permutation.
#include "Library.h"

#define SHUFFLE(m, n)                                                                              \
  BUILTIN VECTOR(T, n) shuffle(VECTOR(T, m) x, VECTOR(U, n) mask) {                                \
    VECTOR(T, n) result;                                                                           \
    _Pragma("unroll") for (int i = 0; i < n; ++i) result[i] = x[mask[i] % m];                      \
    return result;                                                                                 \
  }                                                                                                \
  BUILTIN VECTOR(T, n) shuffle2(VECTOR(T, m) x, VECTOR(T, m) y, VECTOR(U, n) mask) {               \
    return (mask & (U)m) != (U)0 ? shuffle(y, mask) : shuffle(x, mask);                            \
  }
#define SHUFFLES(m) SHUFFLE(m, 2) SHUFFLE(m, 4) SHUFFLE(m, 8) SHUFFLE(m, 16)

SHUFFLES(2)
SHUFFLES(4)
SHUFFLES(8)
SHUFFLES(16)
