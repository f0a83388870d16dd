// What all files of the library share. A generic file is compiled once for each type T, and some
// also for each width N.
//
// Write only the scalar overload of a function that works element by element: the vector ones are
// derived from it. Conditional expressions become selects, but write chains of them with `choose`;
// `if (rarely(...))` stays a branch. In the variant for NVIDIA's GPUs, so does a conditional
// expression with a costly side.
#pragma once

#include <opencl-c-base.h>

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define BUILTIN __attribute__((overloadable))
#define HELPER static inline __attribute__((overloadable, always_inline))
/// A long path that few arguments take, kept out of line.
#define RARE_PATH __attribute__((overloadable, noinline, cold, const))

#define rarely(condition) __builtin_expect(!!(condition), 0)

#define PASTE(a, b) a##b
#define CAT(a, b) PASTE(a, b)
#define CAT3(a, b, c) CAT(CAT(a, b), c)

// The kind, bits, signed and unsigned twins, and limits of each scalar type.
#define TRAITS_char Signed, 8, char, uchar, CHAR_MIN, CHAR_MAX
#define TRAITS_short Signed, 16, short, ushort, SHRT_MIN, SHRT_MAX
#define TRAITS_int Signed, 32, int, uint, INT_MIN, INT_MAX
#define TRAITS_long Signed, 64, long, ulong, LONG_MIN, LONG_MAX
#define TRAITS_uchar Unsigned, 8, char, uchar, 0, UCHAR_MAX
#define TRAITS_ushort Unsigned, 16, short, ushort, 0, USHRT_MAX
#define TRAITS_uint Unsigned, 32, int, uint, 0, UINT_MAX
#define TRAITS_ulong Unsigned, 64, long, ulong, 0, ULONG_MAX
#define TRAITS_half Real, 16, short, ushort, -HALF_MAX, HALF_MAX
#define TRAITS_float Real, 32, int, uint, -FLT_MAX, FLT_MAX
#define TRAITS_double Real, 64, long, ulong, -DBL_MAX, DBL_MAX

#define KIND_Signed 1
#define KIND_Unsigned 2
#define KIND_Real 3
#define PICK_KIND(kind, ...) KIND_##kind
#define PICK_BITS(kind, bits, ...) bits
#define PICK_SIGNED(kind, bits, s, ...) s
#define PICK_UNSIGNED(kind, bits, s, u, ...) u
#define PICK_LOWEST(kind, bits, s, u, lowest, highest) (lowest)
#define PICK_HIGHEST(kind, bits, s, u, lowest, highest) (highest)
#define APPLY(macro, ...) macro(__VA_ARGS__)
#define TRAIT(pick, type) APPLY(pick, CAT(TRAITS_, type))

#define IS_SIGNED(type) (TRAIT(PICK_KIND, type) == KIND_Signed)
#define IS_REAL(type) (TRAIT(PICK_KIND, type) == KIND_Real)
#define BITS(type) TRAIT(PICK_BITS, type)
#define SIGNED(type) TRAIT(PICK_SIGNED, type)
#define UNSIGNED(type) TRAIT(PICK_UNSIGNED, type)
#define LOWEST(type) TRAIT(PICK_LOWEST, type)
#define HIGHEST(type) TRAIT(PICK_HIGHEST, type)

/// The integers as wide as T.
#define S SIGNED(T)
#define U UNSIGNED(T)

/// A scalar has an empty width.
#define VECTOR(type, width) CAT(type, width)
#define AS(type, x) __builtin_astype(x, type)

#define EACH_VECTOR_WIDTH(macro, ...)                                                              \
  macro(2, __VA_ARGS__) macro(3, __VA_ARGS__) macro(4, __VA_ARGS__) macro(8, __VA_ARGS__)          \
      macro(16, __VA_ARGS__)
#define EACH_WIDTH(macro, ...) macro(, __VA_ARGS__) EACH_VECTOR_WIDTH(macro, __VA_ARGS__)

#define EACH_WRITABLE_SPACE(macro, ...)                                                            \
  macro(global, __VA_ARGS__) macro(local, __VA_ARGS__) macro(private, __VA_ARGS__)                 \
      macro(generic, __VA_ARGS__)
#define EACH_SPACE(macro, ...) macro(constant, __VA_ARGS__) EACH_WRITABLE_SPACE(macro, __VA_ARGS__)

/// By the suffix of a function's name.
#define EACH_ROUNDING(macro, ...)                                                                  \
  macro(, __VA_ARGS__) macro(_rte, __VA_ARGS__) macro(_rtz, __VA_ARGS__) macro(_rtp, __VA_ARGS__)  \
      macro(_rtn, __VA_ARGS__)

// LLVM's intrinsics, for scalars and vectors of any type.
#define MIN __builtin_elementwise_min
#define MAX __builtin_elementwise_max
#define CLAMP(x, low, high) MIN(MAX(x, low), high)
#define ABS __builtin_elementwise_abs
#define COPYSIGN __builtin_elementwise_copysign
#define FLOOR __builtin_elementwise_floor
#define CEIL __builtin_elementwise_ceil
#define TRUNC __builtin_elementwise_trunc
#define RINT __builtin_elementwise_roundeven
#define SQRT __builtin_elementwise_sqrt
/// Always fused, and so a call into libm on processors that lack the instruction.
#define FMA __builtin_elementwise_fma

HELPER T choose(bool condition, T a, T b) { return condition ? a : b; }

/// Fused where that is fast. Nothing else in the library is contracted.
#define DEFINE_MAD(type)                                                                           \
  HELPER type MAD(type a, type b, type c) { _Pragma("OPENCL FP_CONTRACT ON") return a * b + c; }
DEFINE_MAD(half)
DEFINE_MAD(float)
DEFINE_MAD(double)
