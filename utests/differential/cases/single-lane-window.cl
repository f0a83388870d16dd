// In code for one lane, the ends of the row are still those of the whole row.
// launch: kernel k dimensions 1 global 128 1 1 local 64 1 1 offset 0 0 0 n 100 w 0 aliased 0
kernel void k(global const uint* a, global const uint* b, global const int* records,
    global const float* reals, global uint* out, global uint* twin, global uint* aux,
    global uint* counters, global uint* board, local uint* scratch, int n, int w) {
  int g = get_global_id(0), l = get_local_id(0);
  if (g >= n + 100) return;
  twin[g] = 1;
  if (l == 63) {
    uint sum = 0;
    for (int i = g - n + 97; i <= g; i++) sum += a[i];
    out[g] = sum;
  }
}
