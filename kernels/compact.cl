// Keeps the values over a threshold, in any order. Each group reserves its room with one atomic.
__kernel void compact(__global const int* in, __global int* out, __global int* total, int threshold,
                      int n) {
  __local int count, base;
  int i = get_global_id(0);
  if (get_local_id(0) == 0) count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  int slot = -1;
  if (i < n && in[i] > threshold) slot = atomic_inc(&count);
  barrier(CLK_LOCAL_MEM_FENCE);

  if (get_local_id(0) == 0) base = atomic_add(total, count);
  barrier(CLK_LOCAL_MEM_FENCE);

  if (slot >= 0) out[base + slot] = in[i];
}
