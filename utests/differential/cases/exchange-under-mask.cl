// What a divergent branch has read is used after it has overwritten the same place.
// launch: kernel k dimensions 1 global 500 1 1 local 100 1 1 offset 0 0 0 n 1 w 1 aliased 0
kernel void k(global const uint* a, global const uint* b, global const int* records,
              global const float* reals, global uint* out, global uint* twin, global uint* aux,
              global uint* counters, global uint* board, local uint* scratch, int n, int w) {
  int x = get_global_id(0);
  uint old = 1;
  if (a[x] & 1) {
    old = out[x];
    out[x] = b[x];
  }
  twin[x] = old;
}
