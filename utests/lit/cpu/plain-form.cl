// RUN: cruller-cc --options=-debug --emit=plain --target=x86-64-v3 %s | FileCheck %s \
// RUN:   --implicit-check-not=DW_OP_xderef --implicit-check-not="call {{.*}}@_Z" \
// RUN:   --implicit-check-not=@__cruller_barrier --implicit-check-not=@__cruller_global_id

typedef struct {
  int tag;
  float4 where;
} Wide;

// CHECK: @k.tile = internal addrspace(3) global
// CHECK: @__cruller_plain_k = constant {{.*}} @cruller_call_k,

// CHECK-LABEL: define internal void @k(
// The barrier is a call into the driver, and a counting atomic is no reason to let others run.
// CHECK: call void asm sideeffect alignstack
// CHECK-NOT: call void %
// CHECK: atomicrmw add
// CHECK: call void %
// CHECK-NEXT: load volatile i32, ptr addrspace(1)
// CHECK: store <4 x i32> {{.*}}, ptr addrspace(1) {{.*}}, align {{[1248],}}

// Short vectors travel as words, and long values in memory.
// CHECK-LABEL: define internal { <2 x double>, i64, i64 } @tags(double %0, double %1, ptr byval([32 x i8]) align 8 %2)
int4 tags(float4 v, Wide w) { return (int4)((int)v.x + w.tag); }

kernel void k(global int4* out, volatile global int* flag, Wide w) {
  local int tile[4];
  tile[get_global_id(0)] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(flag);
  while (!*flag) {}
  *out = tags(w.where, w);
}

// CHECK-LABEL: define internal void @cruller_call_k(
// CHECK: call void @k(
// CHECK: !DIGlobalVariable(name: "cl_global_id"
