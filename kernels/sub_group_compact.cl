// Keeps the positive values, with one atomic operation for each sub-group.
__kernel void sub_group_compact(__global const int* in, __global int* out, __global int* count,
                                int n) {
  int i = get_global_id(0);
  int value = i < n ? in[i] : 0;
  uint4 kept = sub_group_ballot(value > 0);
  int first = 0;
  if (get_sub_group_local_id() == 0) first = atomic_add(count, sub_group_ballot_bit_count(kept));
  first = sub_group_broadcast(first, 0);
  if (value > 0) out[first + sub_group_ballot_exclusive_scan(kept)] = value;
}
