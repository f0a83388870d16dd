// One partial sum for each work-group.
__kernel void work_group_reduce(__global const float* in, __global float* partial, int n) {
  int i = get_global_id(0);
  float sum = work_group_reduce_add(i < n ? in[i] : 0.0f);
  if (get_local_id(0) == 0) partial[get_group_id(0)] = sum;
}
