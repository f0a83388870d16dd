// Atomic functions keep the orders and scopes that they are given, and otherwise get the strongest.
// RUN: cruller-cc --emit=lowered --options=-cl-std=CL3.0 %s | FileCheck %s

kernel void k(global atomic_uint* p, global atomic_float* f, global uint* expected, int order) {
  // CHECK: atomicrmw umax {{.*}} syncscope("workgroup") acq_rel
  atomic_fetch_max_explicit(p, 1, memory_order_acq_rel, memory_scope_work_group);
  // CHECK: load atomic i32, ptr addrspace(4) %{{[^ ]+}} acquire
  // CHECK: store atomic i32 %{{[^ ]+}}, ptr addrspace(4) %{{[^ ]+}} monotonic
  float value = atomic_load_explicit(f, memory_order_acquire, memory_scope_device);
  atomic_store_explicit(f, value, memory_order_relaxed);
  // CHECK: cmpxchg {{.*}} seq_cst monotonic
  // CHECK: br i1
  // CHECK: store i32
  atomic_compare_exchange_weak_explicit(p, expected, 2, order, memory_order_relaxed);
  // CHECK-NOT: fence
  // CHECK: fence syncscope("workgroup") release
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_relaxed, memory_scope_device);
  atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_release, memory_scope_work_group);
}
