// An index of few bits that is found contiguous at run time must not be taken for a negative one.
// launch: kernel k dimensions 1 global 512 1 1 local 128 1 1 offset 0 0 0 n 499 w 23 aliased 0
kernel void k(global const uint* a, global const ushort* b, global const int* records, global const float* reals, global uint* out, global uint* twin, global uint*  aux, global uint* counters, global uint* board, local uint* scratch, int n, int w) {
  int x = get_global_id(0); int lid = get_local_id(0);
  out[x] = (ulong)lid % (ulong)w;
  twin[x] = board[get_group_id(0) * 512 + ((uint)x & 511)];
}
