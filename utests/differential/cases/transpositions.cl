// Lanes far apart whose rows lie side by side, in both sizes of element.
// launch: kernel k dimensions 2 global 43 22 1 local 0 0 0 offset 0 0 0 n 22 w 43 aliased 0
// launch: kernel k dimensions 2 global 32 32 1 local 16 16 1 offset 0 0 0 n 33 w 35 aliased 0
kernel void k(global const uint* a, global const ulong* b, global const int* records,
              global const float* reals, global uint* out, global uint* twin, global ulong* aux,
              global uint* counters, global uint* board, local uint* scratch, int n, int w) {
  int x = get_global_id(0), y = get_global_id(1);
  out[x * n + y] = a[y * w + x];
  twin[y * w + x] = a[x * 97 + y] + a[y * w + x + 1];
  aux[x * n + y] = b[y * w + x] ^ b[x * w + y] ^ b[y * n + x];
}
