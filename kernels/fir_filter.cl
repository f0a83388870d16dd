// A finite impulse response filter over 16-bit samples, in fixed point.
__kernel void fir_filter(__global const short* in, __constant short* taps, __global short* out,
                         uint tapCount) {
  uint i = get_global_id(0);
  int total = 1 << 14;
  for (uint t = 0; t < tapCount; t++) total += taps[t] * in[i + tapCount - 1 - t];
  out[i] = convert_short_sat(total >> 15);
}
