// One pass of a Stockham FFT over a batch of signals. The host launches it for each span.
__kernel void fft_radix2(__global const float2* in, __global float2* out, int span) {
  int i = get_global_id(0);
  int pairs = get_global_size(0);
  in += get_global_id(1) * 2 * pairs;
  out += get_global_id(1) * 2 * pairs;

  int k = i & (span - 1);
  float c, s = sincos(-M_PI_F * k / span, &c);
  float2 a = in[i];
  float2 b = in[i + pairs];
  b = (float2)(b.x * c - b.y * s, b.x * s + b.y * c);

  int j = 2 * (i - k) + k;
  out[j] = a + b;
  out[j + span] = a - b;
}
