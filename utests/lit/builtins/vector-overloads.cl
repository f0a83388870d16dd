// A derived overload works on whole vectors if it can, and on each element if it cannot.
// RUN: cruller-cc --emit=lowered %s | FileCheck %s

kernel void k(global int4* integers, global float2* reals) {
  *integers = min(*integers, 7);
  int2 exponents;
  *reals = frexp(*reals, &exponents);
}

// CHECK-LABEL: define internal {{.*}} @_Z3minDv4_ii(
// CHECK: call <4 x i32> @llvm.smin.v4i32(

// CHECK-LABEL: define internal {{.*}} @_Z5frexpDv2_fPDv2_i(
// CHECK: call {{.*}} @_Z5frexpfPi(
// CHECK: getelementptr inbounds i32, ptr %1, i64 1
// CHECK: call {{.*}} @_Z5frexpfPi(
