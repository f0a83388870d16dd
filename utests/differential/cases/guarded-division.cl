// A division that a test keeps from dividing by zero must stay behind that test.
// launch: kernel k dimensions 1 global 512 1 1 local 128 1 1 offset 0 0 0 n 0 w 0 aliased 0
kernel void k(global const uint* a, global const uint* b, global const int* records,
              global const float* reals, global uint* out, global uint* twin, global uint* aux,
              global uint* counters, global uint* board, local uint* scratch, int n, int w) {
  uint x = get_global_id(0);
  out[x] += 1;
  if (w != 0) twin[x] = a[x / w];
}
