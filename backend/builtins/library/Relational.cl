// Relational functions, for each type T. Truth is 1 in a scalar and all ones in a vector, as with
// the operators, so each width has its own definition.
#include "Library.h"

BUILTIN T bitselect(T a, T b, T c) {
  return AS(T, (U)(AS(U, a) & ~AS(U, c) | AS(U, b) & AS(U, c)));
}

#define SELECT(n, Mask)                                                                            \
  BUILTIN VECTOR(T, n) select(VECTOR(T, n) a, VECTOR(T, n) b, VECTOR(Mask, n) c) {                 \
    return c ? b : a;                                                                              \
  }
EACH_WIDTH(SELECT, S)
EACH_WIDTH(SELECT, U)

#if IS_SIGNED(T)

BUILTIN int any(T x) { return x < 0; }
BUILTIN int all(T x) { return x < 0; }

#define REDUCTIONS(n, ...)                                                                         \
  BUILTIN int any(VECTOR(T, n) x) { return __builtin_reduce_or(x) < 0; }                           \
  BUILTIN int all(VECTOR(T, n) x) { return __builtin_reduce_and(x) < 0; }
EACH_VECTOR_WIDTH(REDUCTIONS)

#elif IS_REAL(T)

#define SMALLEST_NORMAL (T)(BITS(T) == 16 ? HALF_MIN : BITS(T) == 32 ? FLT_MIN : DBL_MIN)

#define TESTS(Truth, Real, Bits)                                                                   \
  BUILTIN Truth isequal(Real x, Real y) { return x == y; }                                         \
  BUILTIN Truth isnotequal(Real x, Real y) { return x != y; }                                      \
  BUILTIN Truth isgreater(Real x, Real y) { return x > y; }                                        \
  BUILTIN Truth isgreaterequal(Real x, Real y) { return x >= y; }                                  \
  BUILTIN Truth isless(Real x, Real y) { return x < y; }                                           \
  BUILTIN Truth islessequal(Real x, Real y) { return x <= y; }                                     \
  BUILTIN Truth islessgreater(Real x, Real y) { return x < y || x > y; }                           \
  BUILTIN Truth isordered(Real x, Real y) { return x == x && y == y; }                             \
  BUILTIN Truth isunordered(Real x, Real y) { return x != x || y != y; }                           \
  BUILTIN Truth isnan(Real x) { return x != x; }                                                   \
  BUILTIN Truth isinf(Real x) { return ABS(x) == (T)INFINITY; }                                    \
  BUILTIN Truth isfinite(Real x) { return ABS(x) < (T)INFINITY; }                                  \
  BUILTIN Truth isnormal(Real x) { return ABS(x) >= SMALLEST_NORMAL && ABS(x) < (T)INFINITY; }     \
  BUILTIN Truth signbit(Real x) { return AS(Bits, x) < (S)0; }
#define VECTOR_TESTS(n, ...) TESTS(VECTOR(S, n), VECTOR(T, n), VECTOR(S, n))

TESTS(int, T, S)
EACH_VECTOR_WIDTH(VECTOR_TESTS)

#endif
