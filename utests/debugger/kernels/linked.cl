int offset(int value);

kernel void linked(global int* out) {
  int id = get_global_id(0);
  out[id] = offset(id); // linked
}
