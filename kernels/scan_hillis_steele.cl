// The inclusive prefix sum of each block, by doubling steps.
#define BLOCK 256

__kernel void scan_hillis_steele(__global const int* in, __global int* out, int n) {
  __local int temp[BLOCK];
  int lid = get_local_id(0);
  int gid = get_global_id(0);
  temp[lid] = gid < n ? in[gid] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int offset = 1; offset < BLOCK; offset <<= 1) {
    int before = lid >= offset ? temp[lid - offset] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    temp[lid] += before;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (gid < n) out[gid] = temp[lid];
}
