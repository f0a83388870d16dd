// The horizontal half of a separable blur on RGBA bytes, through a strip in local memory.
#define RADIUS 4
#define STRIP 64

__kernel void blur_rows(__global const uchar4* in, __global uchar4* out, __constant float* weights,
                        int width) {
  __local float4 strip[STRIP + 2 * RADIUS];
  int lid = get_local_id(0);
  int x = get_global_id(0), row = get_global_id(1) * width;
  for (int i = lid; i < STRIP + 2 * RADIUS; i += STRIP)
    strip[i] = convert_float4(in[row + clamp(x - lid + i - RADIUS, 0, width - 1)]);
  barrier(CLK_LOCAL_MEM_FENCE);

  float4 total = 0.0f;
  for (int i = 0; i <= 2 * RADIUS; i++) total += weights[i] * strip[lid + i];
  if (x < width) out[row + x] = convert_uchar4_sat_rte(total);
}
