// The interior version is dropped after a loop of it was outlined.
// launch: kernel k dimensions 1 global 128 1 1 local 64 1 1 offset 0 0 0 n 100 w 0 aliased 0
kernel void k(global const uint* a, global const uint* b, global const int* records,
    global const float* reals, global uint* out, global uint* twin, global uint* aux,
    global uint* counters, global uint* board, local uint* scratch, int n, int w) {
  int g = get_global_id(0), l = get_local_id(0);
  uint table[64], sum = 0, length = a[g] % 5;
  for (int r = 0; r < n - 90; r++) {
    global const uint* row = a + g * n;
    int j = 0;
    table[r] = r;
    do table[row[j] & 63] = row[j + 50];
    while (++j < length);
    sum += table[r] + a[min(g + r, n)];
  }
  out[g] = sum;
}
