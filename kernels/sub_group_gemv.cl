// A matrix times a vector, with a sub-group for each row.
__kernel void sub_group_gemv(__global const float* a, __global const float* x, __global float* y,
                             int rows, int cols) {
  int step = get_num_groups(0) * get_num_sub_groups();
  int lane = get_sub_group_local_id(), lanes = get_sub_group_size();
  for (int row = get_group_id(0) * get_num_sub_groups() + get_sub_group_id(); row < rows;
       row += step) {
    float sum = 0.0f;
    for (int c = lane; c < cols; c += lanes) sum += a[row * cols + c] * x[c];
    sum = sub_group_reduce_add(sum);
    if (lane == 0) y[row] = sum;
  }
}
