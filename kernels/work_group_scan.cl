// The exclusive prefix sums within each work-group.
__kernel void work_group_scan(__global const int* in, __global int* out, int n) {
  int i = get_global_id(0);
  int before = work_group_scan_exclusive_add(i < n ? in[i] : 0);
  if (i < n) out[i] = before;
}
