// An edge-preserving blur on float4 pixels.
__kernel void bilateral(__global const float4* in, __global float4* out, int width, int height,
                        int radius, float spaceFalloff, float colourFalloff) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  float4 centre = in[mad24(y, width, x)];
  float4 total = 0.0f;
  float norm = 0.0f;
  for (int j = max(y - radius, 0); j <= min(y + radius, height - 1); j++) {
    for (int i = max(x - radius, 0); i <= min(x + radius, width - 1); i++) {
      float4 pixel = in[mad24(j, width, i)];
      float4 d = pixel - centre;
      float w =
          exp(-spaceFalloff * ((i - x) * (i - x) + (j - y) * (j - y)) - colourFalloff * dot(d, d));
      total += w * pixel;
      norm += w;
    }
  }
  out[mad24(y, width, x)] = total / norm;
}
