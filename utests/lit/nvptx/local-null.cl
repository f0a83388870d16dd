// RUN: cruller-cc %s --target=sm_80 --options=-cl-std=CL3.0 -S -o %t.ptx
// RUN: FileCheck %s --check-prefixes=CHECK,PADDED < %t.ptx
// RUN: %if ptxas %{ ptxas -arch=sm_80 %t.ptx -o %t.cubin %}
// RUN: cruller-cc %s --target=sm_80 --options="-cl-std=CL3.0 -debug" --emit=plain -S -o %t.ptx
// RUN: %if ptxas %{ ptxas -arch=sm_80 -g -O0 %t.ptx -o %t.cubin %}
// RUN: cruller-cc %s --target=sm_90 --options=-cl-std=CL3.0 -S | FileCheck %s --check-prefixes=CHECK,BARE
// RUN: cruller-cc %s --target=sm_80 --options="-cl-std=CL3.0 -DNEVER_NULL" -S | FileCheck %s --check-prefixes=CHECK,BARE

// Before compute capability 9.0, shared memory starts at address 0. Nothing lies there in a program
// that could take it for null.

#ifdef NEVER_NULL
#define KEPT
#else
#define KEPT volatile
#endif

// CHECK-LABEL: .entry variable(
// PADDED: .shared .align 4 .b8 {{.*}}tile[260];
// BARE: .shared .align 4 .b8 {{.*}}tile[256];
kernel void variable(global int* out) {
  local int tile[64];
  local int* KEPT pointer = tile + *out;
  if (pointer) *out = atomic_inc(pointer);
}

// CHECK-LABEL: .entry argument(
// PADDED: st.volatile.shared.b8 [__cruller_first]
// BARE-NOT: __cruller_first
kernel void argument(global int* out, local int* tile) {
  local int* KEPT named = tile;
  int* volatile any = named;
  *out = any != NULL;
}
