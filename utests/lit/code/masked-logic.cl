// RUN: cruller-cc -S --target=x86-64-v4 %s | FileCheck %s --implicit-check-not='vpternlog{{.*}} {%k'

// CHECK: vpternlogd
kernel void fields(global uint* words, global const uint* fields, global const int* chosen) {
  int x = get_global_id(0);
  uint word = words[x], field = fields[x + 1];
  if (chosen[x + 2] > 0) word = (field & 0xff0) | (word & ~0xff0);
  words[x] = word;
}
