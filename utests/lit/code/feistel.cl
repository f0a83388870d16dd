// RUN: cruller-cc --emit=fast --target=x86-64-v3 %s | FileCheck %s

// What comes from the table waits for one `xor`, and not for two.
// CHECK: [[LOOKED_UP:%.*]] = load i32, ptr addrspace(2)
// CHECK: [[OTHERS:%.*]] = xor i32
// CHECK-NEXT: xor i32 [[LOOKED_UP]], [[OTHERS]]
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
round_of(global uint* halves, constant uint* table, uint key) {
  global uint* own = halves + 2 * get_group_id(0);
  own[1] ^= table[own[0] & 255] ^ key;
}
