// One partial sum for each work-group, with shuffles as CUDA programs have them.
__kernel void sub_group_butterfly(__global const float* in, __global float* partial, int n) {
  __local float sums[256];
  int i = get_global_id(0);
  float sum = i < n ? in[i] : 0.0f;
  for (uint offset = get_sub_group_size() / 2; offset > 0; offset /= 2)
    sum += sub_group_shuffle_xor(sum, offset);
  if (get_sub_group_local_id() == 0) sums[get_sub_group_id()] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);

  if (get_sub_group_id() == 0) {
    sum = 0.0f;
    for (uint s = get_sub_group_local_id(); s < get_num_sub_groups(); s += get_sub_group_size())
      sum += sums[s];
    sum = sub_group_reduce_add(sum);
    if (get_sub_group_local_id() == 0) partial[get_group_id(0)] = sum;
  }
}
