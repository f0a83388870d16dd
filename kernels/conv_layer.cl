// A 3 x 3 convolution layer of a neural network, with zero padding and a ReLU.
__kernel void conv_layer(__global const float* in, __global const float* weights,
                         __global float* out, int channels, int size) {
  int x = get_global_id(0), y = get_global_id(1), feature = get_global_id(2);
  float total = 0.0f;
  for (int c = 0; c < channels; c++) {
    for (int ky = 0; ky < 3; ky++) {
      for (int kx = 0; kx < 3; kx++) {
        int ix = x + kx - 1, iy = y + ky - 1;
        if (ix >= 0 && ix < size && iy >= 0 && iy < size)
          total += in[(c * size + iy) * size + ix] *
                   weights[((feature * channels + c) * 3 + ky) * 3 + kx];
      }
    }
  }
  out[(feature * size + y) * size + x] = fmax(total, 0.0f);
}
