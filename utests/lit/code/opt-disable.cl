// RUN: cruller-cc --emit=fast --target=x86-64-v3 --options=-cl-opt-disable %s | FileCheck %s

// CHECK-NOT: x float>
// CHECK: store float
// CHECK-NOT: x float>
kernel void twice(global float* data) { data[get_global_id(0)] *= 2; }
