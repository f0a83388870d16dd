// The product of two spectra, as in a convolution by FFT.
inline float2 cmul(float2 a, float2 b) {
  return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

__kernel void complex_multiply(__global const float2* a, __global const float2* b,
                               __global float2* out, float scale, uint n) {
  uint i = get_global_id(0);
  if (i >= n) return;
  out[i] = cmul(a[i], b[i]) * scale;
}
