// The atomic functions of OpenCL C 2.0 and later, for each type T that has them. Every scope is
// served as the widest.
#include "Library.h"

typedef CAT(atomic_, T) Atomic;

// The three forms of a function, given the parameters before the order and the arguments that pass
// them on. The body of the last one follows the macro.
#define UNPACK(...) __VA_ARGS__
#define FORMS(Result, name, parameters, arguments)                                                 \
  BUILTIN Result name##_explicit(UNPACK parameters, memory_order order);                           \
  BUILTIN Result name(UNPACK parameters) {                                                         \
    return name##_explicit(UNPACK arguments, memory_order_seq_cst);                                \
  }                                                                                                \
  BUILTIN Result name##_explicit(UNPACK parameters, memory_order order, memory_scope scope) {      \
    return name##_explicit(UNPACK arguments, order);                                               \
  }                                                                                                \
  BUILTIN Result name##_explicit(UNPACK parameters, memory_order order)

// For a read-modify-write, x86 has the same instruction at every order.
#define RELAXED_OR_STRONGEST(operation, ...)                                                       \
  (order == memory_order_relaxed ? operation(__VA_ARGS__, __ATOMIC_RELAXED)                        \
                                 : operation(__VA_ARGS__, __ATOMIC_SEQ_CST))

#define FETCH(key, Operand, space)                                                                 \
  FORMS(T, atomic_fetch_##key, (volatile space Atomic * p, Operand value), (p, value)) {           \
    return RELAXED_OR_STRONGEST(__atomic_fetch_##key, (space T*)p, (T)value);                      \
  }

#define COMPARE_EXCHANGE(name, space, expectedSpace)                                               \
  BUILTIN bool name(volatile space Atomic* p, expectedSpace T* expected, T value) {                \
    U seen = AS(U, *expected);                                                                     \
    bool stored = __atomic_compare_exchange_n((space U*)p, &seen, AS(U, value), false,             \
                                              __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);                 \
    if (!stored) *expected = AS(T, seen);                                                          \
    return stored;                                                                                 \
  }                                                                                                \
  BUILTIN bool name##_explicit(volatile space Atomic* p, expectedSpace T* expected, T value,       \
                               memory_order success, memory_order failure) {                       \
    return name(p, expected, value);                                                               \
  }                                                                                                \
  BUILTIN bool name##_explicit(volatile space Atomic* p, expectedSpace T* expected, T value,       \
                               memory_order success, memory_order failure, memory_scope scope) {   \
    return name(p, expected, value);                                                               \
  }
#define COMPARE_EXCHANGES(expectedSpace, space)                                                    \
  COMPARE_EXCHANGE(atomic_compare_exchange_strong, space, expectedSpace)                           \
  COMPARE_EXCHANGE(atomic_compare_exchange_weak, space, expectedSpace)

#define ACCESSES(space)                                                                            \
  BUILTIN void atomic_init(volatile space Atomic* p, T value) { *(space T*)p = value; }            \
  FORMS(T, atomic_load, (volatile space Atomic * p), (p)) {                                        \
    return AS(T, RELAXED_OR_STRONGEST(__atomic_load_n, (space U*)p));                              \
  }                                                                                                \
  FORMS(void, atomic_store, (volatile space Atomic * p, T value), (p, value)) {                    \
    __atomic_store_n((space U*)p, AS(U, value), order);                                            \
  }                                                                                                \
  FORMS(T, atomic_exchange, (volatile space Atomic * p, T value), (p, value)) {                    \
    return AS(T, RELAXED_OR_STRONGEST(__atomic_exchange_n, (space U*)p, AS(U, value)));            \
  }

#define ARITHMETIC(space)                                                                          \
  FETCH(add, T, space)                                                                             \
  FETCH(sub, T, space)                                                                             \
  FETCH(min, T, space)                                                                             \
  FETCH(max, T, space)                                                                             \
  FETCH(and, T, space)                                                                             \
  FETCH(or, T, space)                                                                              \
  FETCH(xor, T, space)

// An atomic_uintptr_t is advanced by a ptrdiff_t.
#define POINTER_ARITHMETIC(space)                                                                  \
  FETCH(add, S, space)                                                                             \
  FETCH(sub, S, space)

// An atomic_flag is an atomic_int.
#define FLAGS(space)                                                                               \
  FORMS(bool, atomic_flag_test_and_set, (volatile space Atomic * p), (p)) {                        \
    return atomic_exchange_explicit(p, 1, order);                                                  \
  }                                                                                                \
  FORMS(void, atomic_flag_clear, (volatile space Atomic * p), (p)) {                               \
    atomic_store_explicit(p, 0, order);                                                            \
  }

#define EACH_SHARED_SPACE(macro) macro(global) macro(local) macro(generic)

EACH_SHARED_SPACE(ACCESSES)
EACH_WRITABLE_SPACE(COMPARE_EXCHANGES, global)
EACH_WRITABLE_SPACE(COMPARE_EXCHANGES, local)
COMPARE_EXCHANGES(generic, generic)
#if !IS_REAL(T)
EACH_SHARED_SPACE(ARITHMETIC)
#endif
#if !IS_REAL(T) && !IS_SIGNED(T) && BITS(T) == 64
EACH_SHARED_SPACE(POINTER_ARITHMETIC)
#endif
#if IS_SIGNED(T) && BITS(T) == 32
EACH_SHARED_SPACE(FLAGS)
#endif
