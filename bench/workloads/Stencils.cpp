// Kernels in which each cell of a grid depends on its neighbours.
#include "Grid.h"

using namespace bench;

WORKLOAD(jacobi_2d) {
  int n = run.side(1200);
  auto a = run.random<float>(n * n), b = run.zeros<float>(n * n);
  run.launch({n, n}, {32, 8}, a, b, n);
  Grid grid{n, n};
  run.expect(b, grid.each([&](int x, int y) {
    return grid.onBorder(x, y) ? 0 : 0.2 * (a[y * n + x] + grid.crossSum(a, x, y));
  }));
}

WORKLOAD(stencil_3d) {
  run.requireDoubles();
  int nx = run.edge(126), ny = run.edge(100), nz = run.edge(64), plane = nx * ny;
  auto in = run.random<double>(plane * nz), out = run.zeros<double>(plane * nz);
  run.launch({nx - 2, ny - 2, nz - 2}, {64, 2, 1}, 0.5, 0.125, in, out, nx, ny, nz);
  run.expect(out, [&](int i) {
    if (Grid{nx, ny}.onBorder(i % nx, i / nx % ny) || i < plane || i >= plane * (nz - 1))
      return 0.0;
    double around = 0;
    for (int step : {1, nx, plane}) around += in[i - step] + in[i + step];
    return 0.125 * around - 0.5 * in[i];
  });
}

WORKLOAD(hotspot) {
  Grid grid{run.side(1024), run.side(768)};
  auto power = run.random<float>(grid.size(), 0, 1), in = run.random<float>(grid.size(), 40, 90);
  auto out = run.zeros<float>(grid.size());
  run.launch({grid.width, grid.height}, {16, 16}, power, in, out, grid.width, grid.height, 0.1f,
             25.0f);
  run.expect(out, grid.each([&](int x, int y) {
    double t = in[grid.at(x, y)];
    return t + power[grid.at(x, y)] + 0.1 * (grid.crossSum(in, x, y) - 4 * t) + 0.01 * (25 - t);
  }));
}

WORKLOAD(srad) {
  Grid grid{run.side(702), run.side(558)};
  auto image = run.random<float>(grid.size(), 1, 2), coefficient = run.zeros<float>(grid.size());
  float q0 = 0.05f;
  run.launch({grid.size()}, {256}, image, coefficient, grid.height, grid.width, q0);
  run.expect(coefficient, grid.each([&](int x, int y) {
    double gradient = 0, laplacian = 0;
    for (int neighbour : grid.cross(x, y)) {
      double change = image[neighbour] / image[grid.at(x, y)] - 1;
      gradient += change * change;
      laplacian += change;
    }
    double q = (gradient / 2 - laplacian * laplacian / 16) / std::pow(1 + laplacian / 4, 2);
    return std::clamp(1 / (1 + (q - q0) / (q0 * (1 + q0))), 0.0, 1.0);
  }));
}

WORKLOAD(fir_filter) {
  int n = run.scaled(220'500), count = 63;
  auto in = run.random<int16_t>(n + count, -32768, 32768), out = run.zeros<int16_t>(n);
  auto taps = run.random<int16_t>(count, -1000, 1000);
  run.launch({n}, {}, in, taps, out, count);
  run.expect(out, [&](int i) {
    double total = sum(0, count, [&](int t) { return taps[t] * in[i + count - 1 - t]; });
    return std::clamp(std::floor(total / 32768 + 0.5), -32768.0, 32767.0);
  });
}

WORKLOAD(game_of_life) {
  Grid grid{run.side(600), run.side(500)};
  auto cells = run.random<uint8_t>(grid.size(), 0, 2), next = run.zeros<uint8_t>(grid.size());
  run.launch({grid.width, grid.height}, {}, cells, next, grid.width, grid.height);
  run.expect(next, grid.each([&](int x, int y) {
    double block =
        windowSum(1, [&](int dx, int dy) { return cells[grid.wrapped(x + dx, y + dy)]; });
    return block == 3 || (block == 4 && cells[grid.at(x, y)]);
  }));
}

WORKLOAD(lattice_boltzmann) {
  static constexpr int cx[] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
  Grid grid{run.side(384), run.side(250)};
  int cells = grid.size();
  auto in = run.random<float>(9 * cells, 0.05, 0.2), out = run.zeros<float>(9 * cells);
  auto obstacle = run.random<uint8_t>(cells, 0, 1.03);
  run.launch({grid.width, grid.height}, {128, 1}, in, out, obstacle, grid.width, grid.height, 1.7f);
  run.expect(out, [&](int i) -> double {
    int q = i / cells, x = i % grid.width, y = i % cells / grid.width;
    auto f = [&](int p) { return in[p * cells + grid.wrapped(x - cx[p], y - cy[p])]; };
    if (obstacle[i % cells])
      return sum(0, 9, [&](int p) { return cx[p] == -cx[q] && cy[p] == -cy[q] ? f(p) : 0; });
    double density = sum(0, 9, f);
    double ux = sum(0, 9, [&](int p) { return double(f(p)) * cx[p]; }) / density;
    double uy = sum(0, 9, [&](int p) { return double(f(p)) * cy[p]; }) / density;
    double cu = 3 * (cx[q] * ux + cy[q] * uy), weight = (cx[q] ? 1 : 4) * (cy[q] ? 1 : 4) / 36.0;
    return f(q) +
           1.7 * (weight * density * (1 + cu + cu * cu / 2 - 1.5 * (ux * ux + uy * uy)) - f(q));
  });
}

WORKLOAD(needleman_wunsch) {
  int pairs = run.scaled(600), length = 32, penalty = 2;
  auto first = run.random<char>(pairs * length, 'a', 'e');
  auto second = run.random<char>(pairs * length, 'a', 'e');
  auto result = run.zeros<int>(pairs);
  run.launch({pairs * length}, {length}, first, second, result, penalty);
  run.expect(result, [&](int pair) {
    std::vector<int> score(length + 1);
    for (int col = 0; col <= length; ++col) score[col] = -col * penalty;
    for (int row = 0; row < length; ++row) {
      std::vector<int> above = score;
      score[0] -= penalty;
      for (int col = 0; col < length; ++col) {
        int match = first[pair * length + col] == second[pair * length + row] ? 2 : -1;
        score[col + 1] =
            std::max(above[col] + match, std::max(above[col + 1], score[col]) - penalty);
      }
    }
    return score[length];
  });
}

WORKLOAD(conv_layer) {
  int size = 28, channels = 16, features = run.scaled(32), plane = size * size;
  auto in = run.random<float>(channels * plane),
       weights = run.random<float>(features * channels * 9);
  auto out = run.zeros<float>(features * plane);
  run.launch({size, size, features}, {}, in, weights, out, channels, size);
  run.expect(out, [&](int i) {
    int x = i % size, y = i / size % size, feature = i / plane;
    return std::max(0.0, sum(0, channels, [&](int c) {
                      return windowSum(1, [&](int dx, int dy) {
                        if (!Grid{size, size}.contains(x + dx, y + dy)) return 0.0f;
                        return in[c * plane + (y + dy) * size + x + dx] *
                               weights[(feature * channels + c) * 9 + 4 + 3 * dy + dx];
                      });
                    }));
  });
}
