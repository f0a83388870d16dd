// Sorts each block of 512 keys in local memory.
#define BLOCK 512

inline void order(__local float* a, __local float* b, bool ascending) {
  if ((*a > *b) == ascending) {
    float t = *a;
    *a = *b;
    *b = t;
  }
}

__kernel void bitonic_local(__global const float* in, __global float* out) {
  __local float keys[BLOCK];
  uint lid = get_local_id(0);
  uint base = get_group_id(0) * BLOCK + lid;
  keys[lid] = in[base];
  keys[lid + BLOCK / 2] = in[base + BLOCK / 2];

  for (uint size = 2; size <= BLOCK; size <<= 1) {
    bool ascending = (lid & (size / 2)) == 0;
    for (uint stride = size / 2; stride > 0; stride >>= 1) {
      barrier(CLK_LOCAL_MEM_FENCE);
      uint at = 2 * lid - (lid & (stride - 1));
      order(&keys[at], &keys[at + stride], ascending);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[base] = keys[lid];
  out[base + BLOCK / 2] = keys[lid + BLOCK / 2];
}
