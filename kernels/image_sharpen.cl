// An unsharp mask over an image, with the borders left to the sampler.
const sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void image_sharpen(read_only image2d_t in, write_only image2d_t out, const int width,
                          const int height, const float amount) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x >= width || y >= height) return;

  float4 blurred = 0.0f;
  for (int j = -1; j <= 1; j++)
    for (int i = -1; i <= 1; i++) blurred += read_imagef(in, nearest, (int2)(x + i, y + j));
  float4 pixel = read_imagef(in, nearest, (int2)(x, y));
  write_imagef(out, (int2)(x, y), pixel + amount * (pixel - blurred / 9.0f));
}
