// RUN: cruller-cc %s --emit=lowered | FileCheck %s
// RUN: cruller-cc %s -o %t --target=x86-64
// RUN: not cruller-cc %s -o %t --options=-DLACKING 2>&1 | FileCheck %s --check-prefix=LACKING

// The code generator would take these from libm, which kernels cannot import.
// CHECK: call spir_func float @_Z4pownfi(
// CHECK: call spir_func float @_Z4fmodff(
// CHECK: call spir_func <4 x float> @_Z3powDv4_fS_(
kernel void k(global float* x, global float4* v, int n) {
  x[0] = __builtin_powif(x[0], n);
  x[1] = __builtin_fmodf(x[1], x[2]);
  *v = __builtin_elementwise_pow(v[0], v[1]);
#ifdef LACKING
  // LACKING: error: the program needs the function 'lroundf', which the device does not have
  x[2] = __builtin_lroundf(x[2]);
#endif
}
