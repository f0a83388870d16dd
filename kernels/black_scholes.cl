// The prices of European options, with the polynomial approximation of the normal distribution.
float normal_cdf(float d) {
  float k = 1.0f / (1.0f + 0.2316419f * fabs(d));
  float series =
      k * (0.31938153f +
           k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  float tail = 0.3989422804f * exp(-0.5f * d * d) * series;
  return d > 0 ? 1.0f - tail : tail;
}

__kernel void black_scholes(__global float* call, __global float* put, __global const float* spot,
                            __global const float* strike, __global const float* years, float rate,
                            float volatility) {
  size_t i = get_global_id(0);
  float s = spot[i], x = strike[i], t = years[i];
  float spread = volatility * sqrt(t);
  float d1 = (log(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
  float n1 = normal_cdf(d1), n2 = normal_cdf(d1 - spread);
  float discounted = x * exp(-rate * t);
  call[i] = s * n1 - discounted * n2;
  put[i] = discounted * (1.0f - n2) - s * (1.0f - n1);
}
