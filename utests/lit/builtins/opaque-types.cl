// Images, samplers and events lose their opaque types everywhere, also in arrays and debug records.
// RUN: cruller-cc --emit=lowered %s | FileCheck %s --implicit-check-not=spirv. --implicit-check-not=__translate
// RUN: cruller-cc --emit=lowered --options=-debug %s | FileCheck %s --implicit-check-not=spirv.

constant sampler_t edge = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP_TO_EDGE;

// CHECK: define {{.*}} @corner(ptr addrspace(1) %image, i64 %sampler)
float4 corner(read_only image2d_t image, sampler_t sampler) {
  return read_imagef(image, sampler, (int2)0);
}

// CHECK: define {{.*}} @k(ptr addrspace(1) %image, i64 %given, {{.*}} !kernel_arg_type
// CHECK: alloca [2 x ptr]
// CHECK: call {{.*}} @corner(ptr addrspace(1) %{{.*}}, i64 18)
kernel void k(read_only image2d_t image, sampler_t given, global float4* out, local float4* tile) {
  event_t events[2];
  events[0] = events[1] = async_work_group_copy(tile, out, 1, 0);
  wait_group_events(2, events);
  *out = corner(image, edge) + corner(image, given);
}

// CHECK: load i32, {{.*}} !invariant.load
