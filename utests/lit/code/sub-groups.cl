// RUN: cruller-cc %s --emit=fast --target=x86-64-v3 | FileCheck %s --check-prefixes=CHECK,AVX2
// RUN: cruller-cc %s --emit=fast --target=x86-64-v4 | FileCheck %s --check-prefixes=CHECK,AVX512

// In full sub-groups the loop is unrolled, and its shuffles have fixed patterns.
// CHECK-LABEL: @__cruller_fast_butterfly
// AVX2: shufflevector <8 x float> {{.*}} <i32 1, i32 0, i32 3, i32 2,
// AVX512: shufflevector <16 x float> {{.*}} <i32 1, i32 0, i32 3, i32 2,
kernel void butterfly(global float* data) {
  float x = data[get_global_id(0)];
  for (uint distance = get_sub_group_size() / 2; distance > 0; distance /= 2)
    x += sub_group_shuffle_xor(x, distance);
  data[get_global_id(0)] = x;
}

// CHECK-LABEL: @__cruller_fast_permute
// AVX2: @llvm.x86.avx2.permd
// AVX512: @llvm.x86.avx512.permvar.si.512
kernel void permute(global uint* data) {
  uint x = data[get_global_id(0)];
  data[get_global_id(0)] = sub_group_shuffle(x, x);
}
