// Dense and sparse matrices, and the FFT.
#include "Workload.h"

#include <numbers>

using namespace bench;

/// Each work-item computes a square of `block` x `block` results.
static void matmul(Run& run, int m, int n, int k, Run::Sizes local, int block = 1) {
  auto a = run.random<float>(m * k), b = run.random<float>(k * n), c = run.zeros<float>(m * n);
  run.launch({n / block, m / block}, local, m, n, k, a, b, c);
  run.expect(c, [&](int i) {
    int row = i / n, column = i % n;
    return sum(0, k, [&](int j) { return a[row * k + j] * b[j * n + column]; });
  });
}

WORKLOAD(matmul_naive) { matmul(run, run.side(240), run.side(300), 250, {}); }
WORKLOAD(matmul_tiled) { matmul(run, run.side(256), run.side(256), 256, {16, 16}); }
WORKLOAD(matmul_blocked) { matmul(run, run.side(256), run.side(256), 256, {8, 8}, 4); }

WORKLOAD(syrk) {
  int n = run.side(200), m = 150;
  auto a = run.random<float>(n * m), c = run.random<float>(n * n);
  run.launch({n, n}, {32, 8}, a, c, 1.5f, 0.5f, n, m);
  run.expect(c, [&](int i) {
    return 0.5 * c[i] + 1.5 * sum(0, m, [&](int k) { return a[i / n * m + k] * a[i % n * m + k]; });
  });
}

WORKLOAD(gemv_rows) {
  int rows = run.scaled(2000), cols = 1100;
  auto a = run.random<float>(rows * cols), x = run.random<float>(cols), y = run.zeros<float>(rows);
  run.launch({rows}, {64}, a, x, y, rows, cols);
  run.expect(y, [&](int i) { return sum(0, cols, [&](int j) { return a[i * cols + j] * x[j]; }); });
}

WORKLOAD(gemv_columns) {
  int rows = 1000, cols = run.scaled(2030);
  auto a = run.random<float>(rows * cols), r = run.random<float>(rows), s = run.zeros<float>(cols);
  run.launch({cols}, {256}, a, r, s, rows, cols);
  run.expect(s, [&](int j) { return sum(0, rows, [&](int i) { return a[i * cols + j] * r[i]; }); });
}

WORKLOAD(spmv_csr) {
  int rows = run.scaled(50'001);
  std::vector<int> starts{0};
  for (int row = 0; row < rows; ++row) starts.push_back(starts.back() + run.draw<int>(2, 32));
  auto values = run.random<float>(starts.back()), x = run.random<float>(rows);
  auto columns = run.random<int>(starts.back(), 0, rows);
  auto y = run.zeros<float>(rows);
  run.launch({rows}, {128}, values, columns, run.array(starts), x, y, rows);
  run.expect(y, [&](int row) {
    return sum(starts[row], starts[row + 1], [&](int j) { return values[j] * x[columns[j]]; });
  });
}

WORKLOAD(spmv_ell) {
  run.requireDoubles();
  int rows = run.scaled(40'010), longest = 20;
  auto values = run.random<double>(rows * longest), x = run.random<double>(rows);
  auto columns = run.random<int>(rows * longest, 0, rows);
  auto lengths = run.random<int>(rows, 12, longest + 1);
  auto y = run.zeros<double>(rows);
  run.launch({rows}, {128}, values, columns, lengths, x, y, rows);
  run.expect(y, [&](int row) {
    return sum(0, lengths[row],
               [&](int j) { return values[j * rows + row] * x[columns[j * rows + row]]; });
  });
}

WORKLOAD(gaussian_eliminate) {
  int size = run.side(300), pivots = 24;
  auto matrix = run.values<float>(size * size, -1, 1);
  for (int i = 0; i < size; ++i) matrix[i * size + i] += 20;
  auto a = run.array(matrix);
  run.restoreBetweenRuns(a);
  for (int pivot = 0; pivot < pivots; ++pivot) {
    run.launch({size - pivot - 1, size - pivot - 1}, {}, a, size, pivot);
    for (int row = pivot + 1; row < size; ++row) {
      float factor = matrix[row * size + pivot] / matrix[pivot * size + pivot];
      for (int col = pivot + 1; col < size; ++col)
        matrix[row * size + col] -= factor * matrix[pivot * size + col];
    }
  }
  run.expect(a, [&](int i) { return matrix[i]; });
}

WORKLOAD(fft_radix2) {
  int length = 256, signals = run.scaled(256), floats = 2 * length * signals;
  auto in = run.random<float>(floats), odd = run.zeros<float>(floats);
  auto even = run.zeros<float>(floats);
  const Array<float>* result = &in;
  for (int span = 1; span < length; span *= 2) {
    const Array<float>* target = result == &odd ? &even : &odd;
    run.launch({length / 2, signals}, {64, 1}, *result, *target, span);
    result = target;
  }
  std::vector<double> cosine(length);
  for (int t = 0; t < length; ++t) cosine[t] = std::cos(2 * std::numbers::pi * t / length);
  run.expect(*result, [&](int i) {
    const float* signal = &in[i - i % (2 * length)];
    // The imaginary part is the real part a quarter turn on.
    int frequency = i / 2 % length, turn = i % 2 * length / 4;
    return sum(0, length, [&](int t) {
      int phase = frequency * t + turn;
      return signal[2 * t] * cosine[phase & (length - 1)] +
             signal[2 * t + 1] * cosine[(phase - length / 4) & (length - 1)];
    });
  });
}
