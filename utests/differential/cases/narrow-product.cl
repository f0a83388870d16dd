// The high bits of a 64-bit product of small values.
// launch: kernel k dimensions 1 global 500 1 1 local 100 1 1 offset 0 0 0 n 1 w 1 aliased 0
kernel void k(global const char* a, global const short* b, global const int* records,
              global const float* reals, global uint* out, global uint* twin, global uint* aux,
              global uint* counters, global uint* board, local uint* scratch, int n, int w) {
  int x = get_global_id(0);
  out[x] = (long)a[x] * 3 / 2;
  twin[x] = (ushort)((ulong)((long)a[x] * b[x]) >> 20) + (ushort)((ulong)((long)a[x] * b[x]) >> 40);
}
