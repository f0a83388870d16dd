// RUN: cruller-cc --emit=fast --target=x86-64-v4 %s | FileCheck %s

// Neighbours' elements are one vector, also behind a loop that they leave at different times.
// CHECK-LABEL: @__cruller_fast_rows(
// CHECK-NOT: @llvm.masked.scatter
// CHECK-NOT: @llvm.masked.gather
kernel void rows(global const int* lengths, global int* out, int rounds) {
  int row[200], length = 1 + (lengths[get_global_id(0)] & 127);
  for (int j = 0; j < length; j++) row[j] = j;
  for (int i = 0; i < rounds; i++)
    for (int j = 1; j < length; j++) row[j] += row[j - 1];
  out[get_global_id(0)] = row[rounds];
}
