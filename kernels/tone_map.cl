// Exposure, Reinhard's curve and a gamma, from float4 pixels to RGBA bytes.
__kernel void tone_map(__global const float4* in, __global uchar4* out, float exposure,
                       float gamma) {
  size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
  float4 pixel = in[i];
  float3 colour = pixel.xyz * exposure;
  pixel.xyz = pow(colour / (1.0f + colour), (float3)(1.0f / gamma));
  out[i] = convert_uchar4_sat(pixel * 255.0f + 0.5f);
}
