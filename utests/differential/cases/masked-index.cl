// An index of few bits that is found contiguous at run time must not be taken for a negative one.
// launch: kernel k dimensions 1 global 510 1 1 local 0 0 0 offset 0 0 0 n 499 w 3 aliased 0
kernel void k(global const uint* a, global const uint* b, global const uint* records,
              global const float* reals, global uint* out, global uint* twin, global uint* aux,
              global uint* counters, global uint* board, local uint* scratch, int n, int w) {
  int x = get_global_id(0);
  if (x % w != 0) out[x] = a[1000 + (x & 511)] + board[(uint)x & 255];
}
