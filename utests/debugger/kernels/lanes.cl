int passed_on(int value) {
  return sub_group_shuffle_xor(value, 1); // shuffle
}

kernel void lanes(global int* out) {
  int mine = get_global_id(0) + 1;
  int total = sub_group_reduce_add(mine); // reduce
  int theirs = passed_on(mine); // reduced
  out[get_global_id(0)] = total + theirs;
}
