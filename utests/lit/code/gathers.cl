// RUN: cruller-cc --emit=fast --target=x86-64-v3 %s | FileCheck %s

// Indices leave their vector two at a time.
// CHECK-LABEL: @__cruller_fast_table(
// CHECK: [[WORD:%.*]] = extractelement <4 x i64>
// CHECK: lshr i64 [[WORD]], 32
kernel void table(global const uint* in, global const uint* values, global uint* out) {
  out[get_global_id(0)] = values[in[get_global_id(0)] >> 24];
}

// In a loop, lanes that have left read what an active one reads. And the sum stands still in them.
// CHECK-LABEL: @__cruller_fast_lists(
// CHECK: interior:
// CHECK-NOT: @llvm.masked.gather
// CHECK: [[SUM:%.*]] = phi <8 x float> [ [[HELD:%[^,]*]],
// CHECK-NOT: @llvm.masked.gather
// CHECK: [[HELD]] = select <8 x i1> %{{.*}}, <8 x float> %{{.*}}, <8 x float> [[SUM]]
kernel void lists(global const int* lengths, global const int* links, global const float* weights,
                  global const float* values, global float* out, int n) {
  int x = get_global_id(0);
  float sum = 0;
  for (int i = 0; i < lengths[x]; i++) sum += weights[i * n + x] * values[links[i * n + x]];
  out[x] = sum;
}

// A search is not unrolled into gathers for all of its steps.
// CHECK-LABEL: @__cruller_fast_search(
// CHECK-NOT: @llvm.masked.gather
kernel void search(global const int* nodes, global const int* keys, global int* out) {
  int x = get_global_id(0), node = nodes[x], i = 0;
  while (i < 15 && keys[16 * node + i] < x) i++;
  out[x] = i;
}
