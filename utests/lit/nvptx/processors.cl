// Every generation's assembler takes what the built-ins and the lowering become.
// DEFINE: %{as} = %{sm}
// DEFINE: %{sm} =
// DEFINE: %{check} = cruller-cc %s --target=%{sm} --options=-cl-std=CL3.0 -S -o %t.ptx && \
// DEFINE:   FileCheck %s -DSM=%{sm} < %t.ptx %if ptxas %{ && ptxas -arch=%{as} %t.ptx -o %t.cubin %}
// REDEFINE: %{sm} = sm_75
// RUN: %{check}
// REDEFINE: %{sm} = sm_80
// RUN: %{check}
// REDEFINE: %{sm} = sm_89
// RUN: %{check}
// REDEFINE: %{sm} = sm_100
// RUN: %{check}
// REDEFINE: %{sm} = sm_120
// RUN: %{check}
// CUDA 13 has no assembler for the oldest, but later ones take its PTX.
// REDEFINE: %{sm} = sm_70
// REDEFINE: %{as} = sm_75
// RUN: %{check}

// CHECK: .target [[SM]]
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global float4* out, global const half* in, global atomic_long* count, read_only image2d_t image, int n) {
  int i = get_global_id(0);
  float4 pixel = read_imagef(image, (int2)(i % n, i / n)) + fmax(in[i], in[i + 1]);
  out[i] = tanh(pixel) + exp(work_group_reduce_add(pixel.x)) + sub_group_shuffle((double)pixel.y, n);
  atomic_fetch_max(count, dot(convert_uchar4_sat(pixel), (uchar4)n));
}
