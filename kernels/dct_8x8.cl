// The discrete cosine transform of each 8 x 8 block: columns, then rows.
__kernel void dct_8x8(__global const float* in, __global float* out, __global const float* basis,
                      __local float* columns, const uint width) {
  uint i = get_local_id(0), j = get_local_id(1);
  uint corner = get_group_id(1) * 8 * width + get_group_id(0) * 8;

  float acc = 0.0f;
  for (uint k = 0; k < 8; k++) acc += basis[j * 8 + k] * in[corner + k * width + i];
  columns[j * 8 + i] = acc;
  barrier(CLK_LOCAL_MEM_FENCE);

  acc = 0.0f;
  for (uint k = 0; k < 8; k++) acc += columns[j * 8 + k] * basis[i * 8 + k];
  out[get_global_id(1) * width + get_global_id(0)] = acc;
}
