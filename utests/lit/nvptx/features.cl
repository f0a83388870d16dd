// RUN: cruller-cc %s --target=sm_90 --options=-cl-std=CL3.0 -S | FileCheck %s
// RUN: cruller-cc %s --target=sm_90 --options="-cl-std=CL3.0 -debug" --emit=plain -S -o %t.ptx
// RUN: %if ptxas %{ ptxas -arch=sm_90 -g -O0 %t.ptx -o %t.cubin %}
// RUN: cruller-cc %s --target=sm_75 --options=-cl-std=CL3.0 -S -o %t.ptx
// RUN: %if ptxas %{ ptxas -arch=sm_75 %t.ptx -o %t.cubin %}

// CHECK-LABEL: .entry orders(
// CHECK: fence.sc.gpu
// CHECK-NEXT: atom.global.add
// CHECK-NEXT: fence.{{acq_rel|acquire}}.gpu
// CHECK: fence.{{acq_rel|release}}.cta
// CHECK-NEXT: atom.global.or
// CHECK-NEXT: atom.global.xor
// CHECK-NEXT: fence.acq_rel.cta
kernel void orders(global atomic_int* cell) {
  int seen = atomic_fetch_add(cell, 1);
  seen = atomic_fetch_or_explicit(cell, seen, memory_order_release, memory_scope_work_group);
  atomic_fetch_xor_explicit(cell, seen, memory_order_relaxed);
  mem_fence(CLK_LOCAL_MEM_FENCE);
}

// CHECK-LABEL: .entry spaces(
// CHECK: isspacep.shared
kernel void spaces(global int* out, local int* tile) {
  int* volatile either = *out ? (int*)out : (int*)tile;
  *out = to_local(either) != NULL;
}

// A pointer from memory may lead into any argument.
// CHECK-LABEL: .entry follows(
// CHECK-NOT: ld.global.nc
// CHECK: ret
typedef struct { global int* to; } Link;
kernel void follows(global const int* in, global Link* link) { *link->to = *in + 1; }

// What an acquire makes visible may have been written while the kernel ran.
// CHECK-LABEL: .entry waits(
// CHECK: ld.acquire.gpu
// CHECK: ld.global.b32
kernel void waits(global int* out, global const int* restrict in, global atomic_int* ready) {
  while (!atomic_load_explicit(ready, memory_order_acquire, memory_scope_device));
  *out = *in;
}

// CHECK-LABEL: .entry bytes(
// CHECK: dp4a.u32.s32
// CHECK: dp4a.s32.u32
kernel void bytes(global int* out, uchar4 a, char4 b) {
  out[0] = dot(a, b);
  out[1] = dot_acc_sat_4x8packed_su_int(out[2], out[3], out[0]);
}
