// RUN: cruller-cc %s --target=sm_90 -S -o %t.ptx && FileCheck %s < %t.ptx
// RUN: %if ptxas %{ ptxas -arch=sm_90 %t.ptx -o %t.cubin %}
// RUN: cruller-cc %s --target=sm_70 -S | FileCheck %s --check-prefix=OLD
// RUN: cruller-cc %s --target=sm_129 -S | FileCheck %s --check-prefix=UNKNOWN

// CHECK: .version 7.8
// OLD: .version 7.0
// OLD: .target sm_70
// UNKNOWN: .target sm_121

// A buffer that is only read goes through the read-only cache, with neighbours fetched together.
// CHECK-LABEL: .entry pairs(
// CHECK: ld.global.nc.v2.b32
kernel void pairs(global float* out, global float* in) {
  size_t i = get_global_id(0);
  out[i] = in[2 * i] + in[2 * i + 1];
}

// Another work-item may write what this one has read, restrict or not.
// CHECK-LABEL: .entry shares(
// CHECK: ld.global.b32
// CHECK: bar.sync
// CHECK: ld.global.b32
// CHECK: atom.{{.*}}shared
kernel void shares(global int* restrict data, local int* sum) {
  int first = data[0];
  data[get_local_id(0) + 1] = first;
  barrier(CLK_GLOBAL_MEM_FENCE);
  data[get_local_id(0)] = atomic_add(sum, data[0]);
}

// Constant memory is global, also inside structures and behind other pointers.
// CHECK-LABEL: .entry tables(
// CHECK-NOT: .const
// CHECK: ld.global.nc
typedef struct { constant int* values; } Table;
constant int squares[] = {0, 1, 4, 9}, cubes[] = {0, 1, 8, 27};
constant Table both[] = {{squares}, {cubes}};
kernel void tables(global int* out, int i) { *out = both[i & 1].values[i / 2]; }

// The four pixels of a filtered read are fetched whole, and together.
// CHECK-LABEL: .entry pixels(
// CHECK-COUNT-4: ld.global.v4.b32
constant sampler_t linear = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE;
kernel void pixels(global float4* out, read_only image2d_array_t image) {
  *out = read_imagef(image, linear, *out);
}

// A 2-D image is read by the texture units, and its descriptor from the parameters.
// CHECK-LABEL: .entry texels(
// CHECK-NOT: ld.global
// CHECK-COUNT-2: tex.2d.v4.f32.f32
float4 sample(read_only image2d_t image, sampler_t sampler, float2 at) { return read_imagef(image, sampler, at); }
kernel void texels(global float4* out, read_only image2d_t image, sampler_t given, float2 at) {
  *out = sample(image, linear, at) + sample(image, given, at) * get_image_width(image);
}

// All loads start before the first is waited for, each under its own condition.
// CHECK-LABEL: .entry halo(
// CHECK-COUNT-3: @%p{{[0-9]+}} ld.global.nc
// CHECK: st.shared
kernel void halo(global float* out, global float* in, global float* later, local float* tile) {
  int me = get_local_id(0), i = get_global_id(0);
  tile[me + 1] = in[i + 1];
  if (me == 0) tile[0] = in[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = tile[me] + later[i];
}

// A tile's padding and its values go through one store.
// CHECK-LABEL: .entry padded(
// CHECK: st.shared
// CHECK-NOT: st.shared
// CHECK: bar.sync
kernel void padded(global float* data, local float* tile, int count) {
  int me = get_local_id(0), i = get_global_id(0);
  if (i < count) tile[me * 33 + 1] = data[i]; else tile[me * 33 + 1] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[i] = tile[me];
}
