// The library never calls a program's function that is named like a built-in.
// RUN: cruller-cc --emit=lowered %s | FileCheck %s

__attribute__((overloadable)) float log2(float x) { return 42; }
__attribute__((overloadable)) float native_log2(float);

// CHECK-LABEL: define {{.*}} @k(
// CHECK: call {{.*}} @_Z4log2f(
kernel void k(global float* x) { *x = log2(*x) + native_log2(*x); }

// CHECK-LABEL: define {{.*}} @_Z11native_log2f(
// CHECK: call {{.*}} @_Z4log2f.{{[0-9]+}}(
