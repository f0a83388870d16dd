// The rows of a local array show how wide a group can be, and so how wide a tile.
// RUN: cruller-cc --emit=fast --target=x86-64-v3 %s | FileCheck %s

// CHECK-LABEL: @__cruller_fast_transpose(
// CHECK-NOT: store <8 x float>
// CHECK: store <4 x float>
// CHECK-NOT: store <8 x float>
kernel void transpose(global const float* in, global float* out, int n) {
  local float tile[4][5];
  int x = get_local_id(0), y = get_local_id(1);
  tile[y][x] = in[get_global_id(1) * n + get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(get_group_id(0) * 4 + y) * n + get_group_id(1) * 4 + x] = tile[x][y];
}
