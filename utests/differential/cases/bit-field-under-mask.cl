// A branch replaces some bits of a word with those of another, which comes straight from memory.
// launch: kernel k dimensions 1 global 1000 1 1 local 0 0 0 offset 0 0 0 n 1 w 1 aliased 0
kernel void k(global const uint* a, global const uint* b, global const int* records,
              global const float* reals, global uint* out, global uint* twin, global uint* aux,
              global uint* counters, global uint* board, local uint* scratch, int n, int w) {
  int x = get_global_id(0);
  uint word = a[x], field = b[x + 1];
  if (records[x + 2] > 0) word = (field & 0xff0) | (word & ~0xff0);
  out[x] = word;
}
