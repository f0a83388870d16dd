// Loads and stores of halves as floats and doubles, for each width N.
#include "Library.h"

typedef VECTOR(half, N) Halves;
typedef VECTOR(float, N) Floats;
typedef VECTOR(double, N) Doubles;

#define TO_HALVES(rounding) CAT3(convert_half, N, rounding)
#define DECLARE_CONVERSIONS(rounding, ...)                                                         \
  BUILTIN Halves TO_HALVES(rounding)(Floats);                                                      \
  BUILTIN Halves TO_HALVES(rounding)(Doubles);
EACH_ROUNDING(DECLARE_CONVERSIONS)
BUILTIN Floats CAT(convert_float, N)(Halves);

#if N + 0
#define DECLARE_READ(space, ...) BUILTIN Halves CAT(vload, N)(size_t, const space half*);
#define DECLARE_WRITE(space, ...) BUILTIN void CAT(vstore, N)(Halves, size_t, space half*);
EACH_SPACE(DECLARE_READ)
EACH_WRITABLE_SPACE(DECLARE_WRITE)
#define READ(p) CAT(vload, N)(0, p)
#define WRITE(data, p) CAT(vstore, N)(data, 0, p)
// The aligned functions space vectors of three by four.
#define EACH_NAME(macro, verb, ...)                                                                \
  macro(CAT(verb##_half, N), N, __VA_ARGS__)                                                       \
      macro(CAT(verb##a_half, N), vec_step(Halves), __VA_ARGS__)
#else
#define READ(p) *(p)
#define WRITE(data, p) *(p) = data
#define EACH_NAME(macro, verb, ...) macro(verb##_half, 1, __VA_ARGS__)
#endif

#define LOAD(name, step, space)                                                                    \
  BUILTIN Floats name(size_t offset, const space half* p) {                                        \
    return CAT(convert_float, N)(READ(p + offset * step));                                         \
  }
#define LOADS(space, ...) EACH_NAME(LOAD, vload, space)
EACH_SPACE(LOADS)

#define STORE(name, step, space, rounding, Data)                                                   \
  BUILTIN void CAT(name, rounding)(Data data, size_t offset, space half* p) {                      \
    WRITE(TO_HALVES(rounding)(data), p + offset * step);                                           \
  }
#define STORES_ROUNDED(rounding, space)                                                            \
  EACH_NAME(STORE, vstore, space, rounding, Floats)                                                \
  EACH_NAME(STORE, vstore, space, rounding, Doubles)
#define STORES(space, ...) EACH_ROUNDING(STORES_ROUNDED, space)
EACH_WRITABLE_SPACE(STORES)
