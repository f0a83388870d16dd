// Kernels that touch each element about once.
#include "Workload.h"

using namespace bench;

WORKLOAD(saxpy) {
  int n = run.scaled(2'000'003);
  auto x = run.random<float>(n), y = run.random<float>(n);
  run.launch({n}, {256}, 1.5f, x, y, n);
  run.expect(y, [&](int i) { return 1.5f * x[i] + y[i]; });
}

WORKLOAD(triad) {
  run.requireDoubles();
  int n = run.scaled(1 << 20);
  auto a = run.zeros<double>(n), b = run.random<double>(n), c = run.random<double>(n);
  run.launch({n}, {}, a, b, c, 0.4);
  run.expect(a, [&](int i) { return b[i] + 0.4 * c[i]; });
}

WORKLOAD(complex_multiply) {
  int n = run.scaled(750'001);
  auto a = run.random<float>(2 * n), b = run.random<float>(2 * n), out = run.zeros<float>(2 * n);
  run.launch({n}, {128}, a, b, out, 0.25f, n);
  run.expect(out, [&](int i) {
    int re = i & ~1, im = i | 1;
    return 0.25f * (i == re ? a[re] * b[re] - a[im] * b[im] : a[re] * b[im] + a[im] * b[re]);
  });
}

WORKLOAD(adam_step) {
  int n = run.scaled(300'007);
  auto weight = run.random<float>(n), m = run.random<float>(n), v = run.random<float>(n, 0.1, 1);
  auto gradient = run.random<float>(n);
  run.launch({run.scaled(8192)}, {128}, weight, m, v, gradient, 0.1f, n);
  run.expect(weight, [&](int i) {
    double g = gradient[i];
    return weight[i] - 0.1 * (0.9 * m[i] + 0.1 * g) / std::sqrt(0.999 * v[i] + 0.001 * g * g);
  });
}

WORKLOAD(nearest_neighbour) {
  int n = run.scaled(600'010);
  auto places = run.random<float>(2 * n, -90, 90), distances = run.zeros<float>(n);
  run.launch({n}, {}, places, distances, n, 30.0f, 60.0f);
  run.expect(distances,
             [&](int i) { return std::hypot(places[2 * i] - 30, places[2 * i + 1] - 60); });
}

WORKLOAD(bias_gelu) {
  int channels = 96, plane = 27 * 27, n = run.scaled(8) * channels * plane;
  auto in = run.random<float>(n, -3, 3), bias = run.random<float>(channels);
  auto out = run.zeros<float>(n);
  run.launch({n}, {}, in, bias, out, channels, plane);
  run.expect(out, [&](int i) {
    double x = in[i] + bias[i / plane % channels];
    return 0.5 * x * (1 + std::tanh(0.7978845608 * (x + 0.044715 * x * x * x)));
  });
}

static void transpose(Run& run, int width, int height) {
  auto in = run.random<float>(width * height), out = run.zeros<float>(width * height);
  run.launch({width, height}, {16, 16}, out, in, width, height);
  run.expect(out, [&](int i) { return in[i % height * width + i / height]; }, {});
}

WORKLOAD(transpose_naive) { transpose(run, run.side(1100), run.side(900)); }
WORKLOAD(transpose_tiled) { transpose(run, run.side(1024), run.side(1000)); }
