// One step of the Adam optimiser over a small layer, in a grid-stride loop.
__kernel void adam_step(__global float* weight, __global float* m, __global float* v,
                        __global const float* gradient, float rate, int n) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
    float g = gradient[i];
    m[i] = 0.9f * m[i] + 0.1f * g;
    v[i] = 0.999f * v[i] + 0.001f * g * g;
    weight[i] -= rate * m[i] / (sqrt(v[i]) + 1e-8f);
  }
}
