// Random walks that end at a barrier price, with normal steps by the Box-Muller transform.
float uniform(uint* state) {
  uint x = *state;
  x ^= x << 13;
  x ^= x >> 17;
  x ^= x << 5;
  *state = x;
  return ((x >> 8) + 1) * (1.0f / 16777216.0f);
}

__kernel void monte_carlo(__global const uint* seeds, __global float* payoff, int steps,
                          float volatility, float knockOut) {
  int path = get_global_id(0);
  uint state = seeds[path];
  float price = 1.0f, total = 0.0f;
  for (int t = 0; t < steps; t++) {
    float radius = sqrt(-2.0f * log(uniform(&state)));
    price *= exp(volatility * radius * cos(2.0f * M_PI_F * uniform(&state)));
    if (price < knockOut) {
      payoff[path] = 0.0f;
      return;
    }
    total += price;
  }
  payoff[path] = total / steps;
}
