// A word that the iteration before has stored is read after one of its bytes has been overwritten.
// launch: kernel k dimensions 1 global 32 1 1 local 0 0 0 offset 0 0 0 n 100 w 1 aliased 0
kernel void k(global const uint* a, global const uint* b, global const int* records,
              global const float* reals, global uint* out, global uint* twin, global uint* aux,
              global uint* counters, global uint* board, local uint* scratch, int n, int w) {
  int x = get_global_id(0);
  global uint* row = aux + x * 256;
  uint sum = 0;
  for (long j = 0; j < n + x; j++) {
    row[j + 1] = j;
    ((global uchar*)(row + j))[3] = 5;
    sum += row[j];
  }
  out[x] = sum;
}
