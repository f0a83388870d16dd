// Kernels that give each work-item a long stretch get their vectors along it.
// RUN: cruller-cc --emit=fast --target=x86-64-v3 %s | FileCheck %s

// CHECK-LABEL: @__cruller_fast_stretches(
// CHECK: load <8 x i32>
// CHECK: @llvm.vector.reduce.smax
kernel void stretches(global const int* in, global int* out, int length) {
  int largest = 0;
  global const int* from = in + get_global_id(0) * length;
  for (global const int* at = from; at != from + length; at++) largest = max(largest, *at);
  out[get_global_id(0)] = largest;
}

// CHECK-LABEL: @__cruller_fast_task(
// CHECK: store <8 x float>
kernel void task(global const float* in, global float* out, int length) {
  for (int i = 0; i < length; i++) out[i] = 2 * in[i];
}

// A floating-point sum keeps its order.
// CHECK-LABEL: @__cruller_fast_sums(
// CHECK-NOT: @llvm.vector.reduce
// CHECK: ret void
kernel void sums(global const float* in, global float* out, int length) {
  float sum = 0;
  for (int i = 0; i < length; i++) sum += in[get_global_id(0) * length + i];
  out[get_global_id(0)] = sum;
}
