// Adds a bias to each channel of a flattened tensor, and applies the GELU activation.
__kernel void bias_gelu(__global const float* in, __global const float* bias, __global float* out,
                        int channels, int plane) {
  int i = get_global_id(0);
  float x = in[i] + bias[(i / plane) % channels];
  out[i] = 0.5f * x * (1.0f + tanh(0.7978845608f * (x + 0.044715f * x * x * x)));
}
