// The strength of edges in a grey image.
__kernel void sobel(__global const uchar* in, __global uchar* out) {
  uint x = get_global_id(0), y = get_global_id(1);
  uint width = get_global_size(0), height = get_global_size(1);
  uint c = x + y * width;
  if (x >= 1 && x < width - 1 && y >= 1 && y < height - 1) {
    int gx = in[c - width + 1] + 2 * in[c + 1] + in[c + width + 1] - in[c - width - 1] -
             2 * in[c - 1] - in[c + width - 1];
    int gy = in[c + width - 1] + 2 * in[c + width] + in[c + width + 1] - in[c - width - 1] -
             2 * in[c - width] - in[c - width + 1];
    out[c] = convert_uchar_sat(hypot((float)gx, (float)gy) / 2.0f);
  }
}
