// Rotates an image about its centre, through a sampler that interpolates.
__constant sampler_t linear =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

__kernel void image_rotate(__read_only image2d_t in, __write_only image2d_t out, float sine,
                           float cosine) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float2 centre = convert_float2(get_image_dim(in)) * 0.5f;
  float2 p = convert_float2(at) + 0.5f - centre;
  float2 from = (float2)(p.x * cosine - p.y * sine, p.x * sine + p.y * cosine) + centre;
  write_imagef(out, at, read_imagef(in, linear, from));
}
