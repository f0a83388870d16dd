// Other drivers only warn of these assignments.
// RUN: cruller-cc %s -o /dev/null 2>&1 | FileCheck %s -DLEVEL=warning
// RUN: not cruller-cc --emit=source --options=-Werror %s 2>&1 | FileCheck %s -DLEVEL=error

kernel void k(global float* in, global ulong* out) {
  // CHECK: [[LEVEL]]: incompatible pointer types
  global float2* pairs = in;
  // CHECK: [[LEVEL]]: incompatible pointer to integer conversion
  *out = pairs;
}
