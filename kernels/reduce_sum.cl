// One partial sum for each work-group, by a tree in local memory.
__kernel void reduce_sum(__global const float* in, __global float* partial, __local float* scratch,
                         unsigned int n) {
  unsigned int lid = get_local_id(0);
  unsigned int i = get_global_id(0);
  scratch[lid] = (i < n) ? in[i] : 0.0f;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (unsigned int s = get_local_size(0) / 2; s > 0; s >>= 1) {
    if (lid < s) scratch[lid] += scratch[lid + s];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (lid == 0) partial[get_group_id(0)] = scratch[0];
}
