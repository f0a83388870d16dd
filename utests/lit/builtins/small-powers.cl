// Powers with a small constant exponent become products.
// RUN: cruller-cc --emit=lowered %s | FileCheck %s --implicit-check-not=pown

// CHECK: fmul float
// CHECK-COUNT-2: fmul <2 x double>
// CHECK: call {{.*}} @_Z3powff(float {{.*}} 2.5
kernel void k(global float* x, global double2* y) {
  x[0] = pow(x[0], 2.0f);
  y[0] = pown(y[0], 3);
  x[1] = pow(x[1], 2.5f);
}
