// The price of one option for each work-group, by walking back through a binomial tree.
__kernel void binomial_option(__global const float* spot, __global float* price,
                              __local float* value, int steps, float strike, float logUp,
                              float upWeight, float downWeight) {
  int node = get_local_id(0);
  float leaf = spot[get_group_id(0)] * exp(logUp * (2 * node - steps));
  value[node] = fmax(leaf - strike, 0.0f);

  for (int step = steps; step > 0; step--) {
    barrier(CLK_LOCAL_MEM_FENCE);
    float v = 0.0f;
    if (node < step) v = upWeight * value[node + 1] + downWeight * value[node];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (node < step) value[node] = v;
  }
  if (node == 0) price[get_group_id(0)] = value[0];
}
