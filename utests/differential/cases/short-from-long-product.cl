// A product in 64 bits of two values that fit 16, shifted by more than 16 and stored as a short.
// launch: kernel k dimensions 1 global 1000 1 1 local 0 0 0 offset 0 0 0 n 1 w 1 aliased 0
kernel void k(global const char* a, global const short* b, global const int* records,
              global const float* reals, global short* out, global uint* twin, global uint* aux,
              global uint* counters, global uint* board, local uint* scratch, int n, int w) {
  int x = get_global_id(0);
  long sum = 0;
  for (int i = 0; i < 8; i++) sum += a[x + i];
  out[x] = sum * b[x] >> 18;
}
