// RUN: cruller-cc %s --target=sm_90 -S | FileCheck %s --check-prefixes=CHECK,USUAL
// RUN: cruller-cc %s --target=sm_90 -S --options=-cl-fp32-correctly-rounded-divide-sqrt \
// RUN:   | FileCheck %s --check-prefixes=CHECK,EXACT
// RUN: cruller-cc %s --target=sm_90 -S --options="-cl-fast-relaxed-math -cl-denorms-are-zero" \
// RUN:   | FileCheck %s --check-prefixes=CHECK,FAST

// CHECK-LABEL: .entry quotient(
// USUAL: div.full.f32
// USUAL: sqrt.approx.f32
// EXACT: div.rn.f32
// EXACT: sqrt.rn.f32
// FAST: div.approx.ftz.f32
kernel void quotient(global float* out, float a, float b) { *out = sqrt(a / b); }

// CHECK-LABEL: .entry sine(
// USUAL-NOT: sin.approx
// FAST: sin.approx
kernel void sine(global float* out, float a) { *out = sin(a); }

// CHECK-LABEL: .entry native(
// CHECK-COUNT-2: lg2.approx.ftz.f32
kernel void native(global float2* out, float2 a) { *out = native_log(a); }

// CHECK-LABEL: .entry rows(
// CHECK-NOT: {{div|rem}}.
// CHECK: ret
kernel void rows(global int2* out, int width, uint height) {
  int i = get_global_id(0);
  out[i] = (int2)(i % width, i / width % height);
}

// The library has a variant for the GPU, whose vector overloads are derived too.
// CHECK-LABEL: .entry hyperbolic(
// CHECK-NOT: div.
// CHECK: ex2.approx.ftz.f32
// CHECK: rcp.approx.ftz.f32
// CHECK: ret
kernel void hyperbolic(global float2* out, float2 a) { *out = cosh(a); }

// Consumer GPUs have few units for doubles.
// CHECK-LABEL: .entry factorial(
// CHECK-NOT: .f64
// CHECK: ret
kernel void factorial(global float* out, float a) { *out = lgamma(a); }

// Only the constants that fit an instruction stay in it.
// CHECK-LABEL: .entry line(
// CHECK: ld.const.b64
// CHECK: fma.rn.f64 {{.*}}, 0d4000000000000000;
kernel void line(global double2* out, double2 a) { *out = a * 0.1 + 2; }
