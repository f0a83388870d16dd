// A dot product: a grid-stride loop over float4, then a tree with interleaved addressing.
#define GROUP 128

__kernel void dot_product(__global const float4* a, __global const float4* b,
                          __global float* partial, int n) {
  __local float sums[GROUP];
  int lid = get_local_id(0);
  float total = 0.0f;
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) total += dot(a[i], b[i]);
  sums[lid] = total;

  for (int s = 1; s < GROUP; s *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid % (2 * s) == 0) sums[lid] += sums[lid + s];
  }
  if (lid == 0) partial[get_group_id(0)] = sums[0];
}
