// Every generation's assembler takes what the built-ins and the lowering become. CUDA 13 has none
// for the oldest, but later ones take its PTX.
// DEFINE: %{compile} = cruller-cc %s --options=-cl-std=CL3.0 -S -o %t.ptx

// RUN: %{compile} --target=sm_70 && FileCheck %s -D#SM=70 < %t.ptx
// RUN: %if ptxas-sm_120 %{ ptxas %t.ptx -o %t.cubin -arch=sm_75 %}
// RUN: %{compile} --target=sm_80 && FileCheck %s -D#SM=80 < %t.ptx
// RUN: %if ptxas-sm_120 %{ ptxas %t.ptx -o %t.cubin -arch=sm_80 %}
// RUN: %{compile} --target=sm_89 && FileCheck %s -D#SM=89 < %t.ptx
// RUN: %if ptxas-sm_120 %{ ptxas %t.ptx -o %t.cubin -arch=sm_89 %}
// RUN: %{compile} --target=sm_100 && FileCheck %s -D#SM=100 < %t.ptx
// RUN: %if ptxas-sm_120 %{ ptxas %t.ptx -o %t.cubin -arch=sm_100 %}
// RUN: %{compile} --target=sm_120 && FileCheck %s -D#SM=120 < %t.ptx
// RUN: %if ptxas-sm_120 %{ ptxas %t.ptx -o %t.cubin -arch=sm_120 %}

// CHECK: .target sm_[[#SM]]
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global float4* out, global const half* in, global atomic_long* count, read_only image2d_t image, int n) {
  int i = get_global_id(0);
  float4 pixel = read_imagef(image, (int2)(i % n, i / n)) + fmax(in[i], in[i + 1]);
  out[i] = tanh(pixel) + exp(work_group_reduce_add(pixel.x)) +
           (float)sub_group_shuffle((double)pixel.y, n);
  atomic_fetch_max(count, dot(convert_uchar4_sat(pixel), (uchar4)n));
}
