// A naive product keeps a block of sums in registers, though it is written to add them up in memory.
// RUN: cruller-cc --emit=fast --target=x86-64-v3 %s | FileCheck %s

// CHECK-COUNT-8: phi <8 x float>
// CHECK-NOT: store
// CHECK-COUNT-8: call <8 x float> @llvm.fmuladd
// CHECK-NOT: store
// CHECK: br i1
kernel void product(global const float* a, global const float* b, global float* c, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  for (int k = 0; k < n; k++) c[y * n + x] += a[y * n + k] * b[k * n + x];
}
