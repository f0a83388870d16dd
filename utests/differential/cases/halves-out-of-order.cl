// A vector's upper half is stored before its lower one, in a variable without lifetime markers.
// launch: kernel k dimensions 1 global 500 1 1 local 0 0 0 offset 0 0 0 n 400 w 1 aliased 0
kernel void k(global const uint4* a, global const uint4* b, global const int* records,
              global const float* reals, global uint* out, global uint* twin, global uint8* aux,
              global uint* counters, global uint* board, local uint* scratch, int n, int w) {
  int x = get_global_id(0);
  if (x >= n) goto done;
  union {
    uint8 whole;
    uint4 halves[2];
  } both;
  both.halves[1] = a[x];
  both.halves[0] = b[x + 1] * 3;
  aux[x] = both.whole;
done:;
}
