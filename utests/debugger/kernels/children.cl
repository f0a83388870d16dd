kernel void parent(global int* out) {
  int factor = 3 + get_global_id(0);
  if (get_global_id(0) != 0) return;
  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(64), ^{
    int id = get_global_id(0);
    out[id] = factor * id; // child
  });
}
