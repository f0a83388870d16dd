// A pointer that is kept over a barrier may still point into a restrict argument.
// launch: kernel k dimensions 1 global 128 1 1 local 64 1 1 offset 0 0 0 n 100 w 0 aliased 0
kernel void k(global const uint* a, global const uint* b, global const int* records,
    global const float* reals, global uint* restrict out, global uint* twin, global uint* aux,
    global uint* counters, global uint* board, local uint* scratch, int n, int w) {
  int g = get_global_id(0), l = get_local_id(0);
  global uint* row = out + (a[0] & w);
  scratch[l] = g;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[g] = scratch[63 - l];
  row[g] += 5;
  out[g] *= 2;
}
