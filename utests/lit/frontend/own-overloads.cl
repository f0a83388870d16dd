// A program's overload of a built-in's name stands beside the built-in's own.
// RUN: cruller-cc --emit=source %s | FileCheck %s
// RUN: cruller-cc --emit=source --options="-cl-std=CLC++2021 -DPLAIN" %s | FileCheck %s

#ifdef PLAIN
#define OVERLOAD
#else
#define OVERLOAD __attribute__((overloadable))
#endif

typedef struct { float re, im; } complex;

// CHECK-LABEL: define {{.*}} @_Z3exp7complex(
// CHECK: call {{.*}} @_Z3expf(
OVERLOAD float exp(complex z) { return exp(z.re); }

// Its arguments could be converted for this one.
OVERLOAD int dot(int a, int b) { return a * b; }

OVERLOAD float length(complex z, int length) { return z.re * length; }

// CHECK-LABEL: define {{.*}} @k(
// CHECK: call {{.*}} @_Z3exp7complex(
// CHECK: call {{.*}} @_Z3dotff(
// CHECK: call {{.*}} @_Z3dotii(
// CHECK: call {{.*}} @_Z6lengthDv2_f(
kernel void k(global float* x, complex z) {
  x[0] = exp(z);
  x[1] = dot(z.re, z.im);
  x[2] = dot(2, 3);
  x[3] = length((float2)(z.re, z.im));
}
