// An index that is being simplified must not move for the sake of a later check.
// launch: kernel k dimensions 1 global 128 1 1 local 64 1 1 offset 0 0 0 n 100 w 0 aliased 0
kernel void k(global const uint* a, global const uint* b, global const int* records,
    global const float* reals, global uint* out, global uint* twin, global uint* aux,
    global uint* counters, global uint* board, local uint* scratch, int n, int w) {
  int g = get_global_id(0), l = get_local_id(0);
  if (n > 0) {
    int j = g & 255;
    out[g] += a[j];
    if (j < n) twin[g] = 1;
  }
}
