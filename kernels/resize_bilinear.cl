// Scales a buffer of RGBA bytes with bilinear interpolation.
__kernel void resize_bilinear(__global const uchar4* in, int inWidth, int inHeight,
                              __global uchar4* out, int width, int height, float scale) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  float sx = x * scale, sy = y * scale;
  int x0 = (int)floor(sx), y0 = (int)floor(sy);
  int x1 = min(x0 + 1, inWidth - 1), y1 = min(y0 + 1, inHeight - 1);
  float4 top =
      mix(convert_float4(in[y0 * inWidth + x0]), convert_float4(in[y0 * inWidth + x1]), sx - x0);
  float4 bottom =
      mix(convert_float4(in[y1 * inWidth + x0]), convert_float4(in[y1 * inWidth + x1]), sx - x0);
  out[y * width + x] = convert_uchar4_sat_rte(mix(top, bottom, sy - y0));
}
