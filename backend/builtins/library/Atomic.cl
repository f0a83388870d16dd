// The atomic functions of OpenCL C 1.2 and its extensions, for each type T that has them.
#include "Library.h"

// `volatile` is dropped: it adds nothing to an atomic access, and would bar every optimisation.
#define UPDATE(name, operation, space)                                                             \
  BUILTIN T name(volatile space T* p, T value) {                                                   \
    return operation((space T*)p, value, __ATOMIC_RELAXED);                                        \
  }

#define INTEGER_ATOMICS(prefix, space)                                                             \
  UPDATE(prefix##_add, __atomic_fetch_add, space)                                                  \
  UPDATE(prefix##_sub, __atomic_fetch_sub, space)                                                  \
  UPDATE(prefix##_min, __atomic_fetch_min, space)                                                  \
  UPDATE(prefix##_max, __atomic_fetch_max, space)                                                  \
  UPDATE(prefix##_and, __atomic_fetch_and, space)                                                  \
  UPDATE(prefix##_or, __atomic_fetch_or, space)                                                    \
  UPDATE(prefix##_xor, __atomic_fetch_xor, space)                                                  \
  UPDATE(prefix##_xchg, __atomic_exchange_n, space)                                                \
  BUILTIN T prefix##_inc(volatile space T* p) { return prefix##_add(p, (T)1); }                    \
  BUILTIN T prefix##_dec(volatile space T* p) { return prefix##_sub(p, (T)1); }                    \
  BUILTIN T prefix##_cmpxchg(volatile space T* p, T expected, T value) {                           \
    __atomic_compare_exchange_n((space T*)p, &expected, value, false, __ATOMIC_RELAXED,            \
                                __ATOMIC_RELAXED);                                                 \
    return expected;                                                                               \
  }

#define FLOAT_EXCHANGE(space)                                                                      \
  BUILTIN T atomic_xchg(volatile space T* p, T value) {                                            \
    return AS(T, __atomic_exchange_n((space U*)p, AS(U, value), __ATOMIC_RELAXED));                \
  }

#if IS_REAL(T)
FLOAT_EXCHANGE(global)
FLOAT_EXCHANGE(local)
#else
INTEGER_ATOMICS(atom, global)
INTEGER_ATOMICS(atom, local)
#if BITS(T) == 32
INTEGER_ATOMICS(atomic, global)
INTEGER_ATOMICS(atomic, local)
#endif
#endif
