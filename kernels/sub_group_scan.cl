// Running sums along the rows of a matrix, with a sub-group for each row.
__kernel void sub_group_scan(__global const int* in, __global int* out, int rows, int cols) {
  uint lanes = get_sub_group_size();
  int step = get_num_groups(0) * get_num_sub_groups();
  for (int row = get_group_id(0) * get_num_sub_groups() + get_sub_group_id(); row < rows;
       row += step) {
    int carry = 0;
    for (int first = 0; first < cols; first += lanes) {
      int c = first + get_sub_group_local_id();
      int sum = carry + sub_group_scan_inclusive_add(c < cols ? in[row * cols + c] : 0);
      if (c < cols) out[row * cols + c] = sum;
      carry = sub_group_broadcast(sum, lanes - 1);
    }
  }
}
