// RUN: cruller-cc -S --target=x86-64-v3 %s | FileCheck %s

// CHECK-LABEL: __cruller_fast_update:
// CHECK-NOT: vmovnt
// CHECK-LABEL: __cruller_fast_add:
// CHECK-DAG: vmovntps
// CHECK-DAG: sfence
kernel void update(global float* a) { a[get_global_id(0)] *= 3; }

kernel void add(global const float* a, global const float* b, global float* sum) {
  size_t i = get_global_id(0);
  sum[i] = a[i] + b[i];
}
