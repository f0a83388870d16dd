// A read has the commonest formats inline, and calls one function on whole vectors for the others.
// RUN: cruller-cc --emit=fast --target=x86-64-v3 %s | FileCheck %s --implicit-check-not="Imagei("

// CHECK: define internal { <8 x i32>, <8 x i32>, <8 x i32>, <8 x i32> } @[[LOAD:.*pixel_load.*8uv]](
// CHECK: @llvm.masked.gather
// CHECK: define {{.*}} @__cruller_fast_k(
// CHECK-DAG: load <4 x i32>
// CHECK-DAG: call {{.*}} @[[LOAD]](
kernel void k(global float* out, read_only image2d_t image) {
  int x = get_global_id(0);
  out[x] = read_imagef(image, (int2)(x, 0)).y + read_imagef(image, (int2)(x, 1)).z;
}
