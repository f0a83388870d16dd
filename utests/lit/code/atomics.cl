// RUN: cruller-cc --emit=fast --target=x86-64-v3 --options=-cl-std=CL3.0 %s | FileCheck %s

// One fence serves a vector of sequentially consistent stores.
// CHECK-LABEL: define {{.*}} @__cruller_fast_publish(
// CHECK: load volatile <8 x i32>
// CHECK: store volatile <8 x i32>
// CHECK: fence seq_cst
kernel void publish(global atomic_int* to, global atomic_int* from) {
  atomic_store(to + get_global_id(0), atomic_load(from + get_global_id(0)));
}

// A minimum that is no new one only reads.
// CHECK-LABEL: define {{.*}} @__cruller_fast_least(
// CHECK: load atomic i32
// CHECK: br i1
// CHECK: atomicrmw min
kernel void least(global int* minima, global int* values) {
  atomic_min(minima + (values[get_global_id(0)] & 255), values[get_global_id(0)]);
}

// The lanes draw their tickets together, also downwards.
// CHECK-LABEL: define {{.*}} @__cruller_fast_draw(
// CHECK-NOT: atomicrmw sub
// CHECK: atomicrmw add ptr addrspace(1) %{{.*}}, i32 -{{8|16|32|64}}
kernel void draw(global int* left, global int* tickets) { tickets[get_global_id(0)] = atomic_dec(left); }

// All lanes ask for their cache lines before the first one locks its own.
// CHECK-LABEL: define {{.*}} @__cruller_fast_tally(
// CHECK-COUNT-8: call void @llvm.prefetch.p1(ptr addrspace(1) %{{.*}}, i32 1,
// CHECK: atomicrmw add
kernel void tally(global int* bins, global int* values) { atomic_inc(bins + values[get_global_id(0)]); }
