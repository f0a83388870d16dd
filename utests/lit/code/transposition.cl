// RUN: cruller-cc --emit=fast --target=x86-64-v3 %s | FileCheck %s

// Four rows of a tile share each store.
// CHECK: interior:
// CHECK: load <8 x float>
// CHECK-NOT: store float
// CHECK: store <4 x float>
// CHECK-NOT: store float
// CHECK: border:
kernel void transpose(global const float* in, global float* out, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  out[x * height + y] = in[y * width + x];
}
