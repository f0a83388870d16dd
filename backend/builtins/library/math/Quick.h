// Operations that a CPU does exactly, and of which NVIDIA's GPUs have cheaper forms for the
// arguments that are named here. Those are off by up to 2 ulp for floats, and 1 for doubles.
#pragma once

#include "Real.h"

#define INSTRUCTION(name, intrinsic)                                                               \
  __attribute__((const)) T name(T) __asm__("llvm.nvvm." intrinsic)

#ifndef NVIDIA

/// The divisor and its reciprocal are normal numbers, and the result does not overflow.
HELPER T quotient(T a, T b) { return a / b; }
/// Not of a tiny number or of infinity, but of zero.
HELPER T squareRoot(T x) { return SQRT(x); }

#elif BITS(T) == 32

#define HAS_ESTIMATES
INSTRUCTION(estimateExp2, "ex2.approx.f32");
INSTRUCTION(estimateNormalExp2, "ex2.approx.ftz.f32");
INSTRUCTION(estimateLog2, "lg2.approx.f");
INSTRUCTION(estimateInverse, "rcp.approx.ftz.f");
INSTRUCTION(estimateRoot, "sqrt.approx.ftz.f");

HELPER T quotient(T a, T b) { return a * estimateInverse(b); }
HELPER T squareRoot(T x) { return estimateRoot(x); }

#else

// Both give about twenty bits.
INSTRUCTION(estimateInverse, "rcp.approx.ftz.d");
INSTRUCTION(estimateInverseRoot, "rsqrt.approx.ftz.d");

HELPER T quotient(T a, T b) {
  T estimate = estimateInverse(b);
  T inverse = FMA(FMA(-b, estimate, 1.0), estimate, estimate), rough = a * inverse;
  return FMA(-FMA(rough, b, -a), inverse, rough);
}

HELPER T squareRoot(T x) {
  T inverse = estimateInverseRoot(x + SMALLEST_NORMAL), rough = x * inverse;
  T error = FMA(-rough, inverse, 1.0);
  return FMA(rough * error, FMA(error, 0.375, 0.5), rough);
}

#endif
