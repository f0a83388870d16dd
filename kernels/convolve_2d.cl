// A square filter of any radius, with clamped borders.
__kernel void convolve_2d(__global const float* in, __global float* out, __constant float* filter,
                          int width, int height, int radius) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  float total = 0.0f;
  int tap = 0;
  for (int dy = -radius; dy <= radius; dy++) {
    int row = clamp(y + dy, 0, height - 1);
    for (int dx = -radius; dx <= radius; dx++)
      total += filter[tap++] * in[row * width + clamp(x + dx, 0, width - 1)];
  }
  out[y * width + x] = total;
}
