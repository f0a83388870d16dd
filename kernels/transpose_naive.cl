// A transpose straight through global memory.
__kernel void transpose_naive(__global float* out, __global const float* in, int width,
                              int height) {
  unsigned int x = get_global_id(0);
  unsigned int y = get_global_id(1);
  if (x < width && y < height) out[x * height + y] = in[y * width + x];
}
