// Indices of a few bits, of which the code generator takes two from a vector at once.
// launch: kernel k dimensions 1 global 72 1 1 local 8 1 1 offset 0 0 0 n 60 w 37 aliased 0
kernel __attribute__((reqd_work_group_size(8, 1, 1))) void
k(global const uint* a, global const uint* b, global const int* records, global const float* reals,
  global uint* out, global uint* twin, global uint* aux, global uint* counters, global uint* board,
  local uint* scratch, int n, int w) {
  int x = get_global_id(0);
  if (x < n) out[x] = a[(ushort)(x + 65530) % 2048 * 4 + (uint)(x % 5) % 4];
}
