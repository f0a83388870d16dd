// Image filters, on buffers and through samplers.
#include "Grid.h"

#include <numbers>

using namespace bench;

/// Where a float is rounded to a byte, it may land on either side.
constexpr Tolerance lastBit{1};

static double toByte(double value) { return std::clamp(std::round(value), 0.0, 255.0); }

static double interpolate(const Array<uint8_t>& pixels, Grid grid, double x, double y,
                          int channel) {
  int left = int(std::floor(x)), top = int(std::floor(y));
  auto row = [&](int j) {
    return std::lerp(pixels[4 * grid.at(left, j) + channel],
                     pixels[4 * grid.at(left + 1, j) + channel], x - left);
  };
  return toByte(std::lerp(row(top), row(top + 1), y - top));
}

WORKLOAD(convolve_2d) {
  Grid grid{run.side(641), run.side(479)};
  int radius = 2, across = 2 * radius + 1;
  auto in = run.random<float>(grid.size()), out = run.zeros<float>(grid.size());
  auto filter = run.random<float>(across * across);
  run.launch({grid.width, grid.height}, {16, 16}, in, out, filter, grid.width, grid.height, radius);
  run.expect(out, grid.each([&](int x, int y) {
    return windowSum(radius, [&](int dx, int dy) {
      return filter[(dy + radius) * across + dx + radius] * in[grid.at(x + dx, y + dy)];
    });
  }));
}

WORKLOAD(blur_rows) {
  Grid grid{run.side(800), run.side(450)};
  auto in = run.random<uint8_t>(4 * grid.size(), 0, 256), out = run.zeros<uint8_t>(4 * grid.size());
  auto weights = run.random<float>(9, 0.05, 0.17);
  run.launch({grid.width, grid.height}, {64, 1}, in, out, weights, grid.width);
  auto blurred = [&](int x, int y, int c) {
    return toByte(
        sum(0, 9, [&](int i) { return double(weights[i]) * in[4 * grid.at(x + i - 4, y) + c]; }));
  };
  run.expect(out, grid.eachChannel(blurred), lastBit);
}

WORKLOAD(sobel) {
  Grid grid{run.side(1280), run.side(720)};
  auto in = run.random<uint8_t>(grid.size(), 0, 256), out = run.zeros<uint8_t>(grid.size());
  run.launch({grid.width, grid.height}, {256, 1}, in, out);
  auto strength = [&](int x, int y) {
    if (grid.onBorder(x, y)) return 0.0;
    double gx =
        windowSum(1, [&](int i, int j) { return i * (2 - j * j) * in[grid.at(x + i, y + j)]; });
    double gy =
        windowSum(1, [&](int i, int j) { return j * (2 - i * i) * in[grid.at(x + i, y + j)]; });
    return std::min(std::sqrt(gx * gx + gy * gy) / 2, 255.0);
  };
  run.expect(out, grid.each(strength), lastBit);
}

WORKLOAD(median_3x3) {
  Grid grid{run.side(720), run.side(405)};
  auto in = run.random<uint8_t>(grid.size(), 0, 256), out = run.zeros<uint8_t>(grid.size());
  run.launch({grid.width, grid.height}, {32, 4}, in, out, grid.width, grid.height);
  run.expect(out, grid.each([&](int x, int y) {
    std::array<uint8_t, 9> window;
    for (int i = 0; i < 9; ++i) window[i] = in[grid.at(x + i % 3 - 1, y + i / 3 - 1)];
    std::sort(window.begin(), window.end());
    return window[4];
  }));
}

WORKLOAD(bilateral) {
  Grid grid{run.side(200), run.side(150)};
  int radius = 2;
  auto in = run.random<float>(4 * grid.size(), 0, 1), out = run.zeros<float>(4 * grid.size());
  run.launch({grid.width, grid.height}, {16, 8}, in, out, grid.width, grid.height, radius, 0.2f,
             3.0f);
  run.expect(out, grid.eachChannel([&](int x, int y, int channel) {
    auto pixel = [&](int dx, int dy, int c) { return double(in[4 * grid.at(x + dx, y + dy) + c]); };
    double total = 0;
    double norm = windowSum(radius, [&](int dx, int dy) {
      if (!grid.contains(x + dx, y + dy)) return 0.0;
      double colour =
          sum(0, 4, [&](int c) { return std::pow(pixel(dx, dy, c) - pixel(0, 0, c), 2); });
      double weight = std::exp(-0.2 * (dx * dx + dy * dy) - 3 * colour);
      total += weight * pixel(dx, dy, channel);
      return weight;
    });
    return total / norm;
  }));
}

WORKLOAD(rgb_to_grey) {
  int pixels = run.scaled(960 * 540);
  auto rgb = run.random<uint8_t>(3 * pixels, 0, 256), grey = run.zeros<uint8_t>(pixels);
  run.launch({pixels}, {}, rgb, grey, pixels);
  run.expect(grey, [&](int i) {
    return (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2] + 128) / 256;
  });
}

WORKLOAD(tone_map) {
  Grid grid{run.side(500), run.side(375)};
  auto in = run.random<float>(4 * grid.size(), 0, 1.2);
  auto out = run.zeros<uint8_t>(4 * grid.size());
  run.launch({grid.width, grid.height}, {}, in, out, 4.0f, 2.2f);
  auto mapped = [&](int i) {
    return toByte(255 * (i % 4 == 3 ? in[i] : std::pow(4 * in[i] / (1 + 4 * in[i]), 1 / 2.2)));
  };
  run.expect(out, mapped, lastBit);
}

WORKLOAD(resize_bilinear) {
  Grid from{run.side(480), run.side(360)}, to{run.side(700), run.side(525)};
  float scale = float(from.width) / float(to.width);
  auto in = run.random<uint8_t>(4 * from.size(), 0, 256), out = run.zeros<uint8_t>(4 * to.size());
  run.launch({to.width, to.height}, {16, 16}, in, from.width, from.height, out, to.width, to.height,
             scale);
  auto resized = [&](int x, int y, int c) {
    return interpolate(in, from, double(x) * scale, double(y) * scale, c);
  };
  run.expect(out, to.eachChannel(resized), lastBit);
}

WORKLOAD(dct_8x8) {
  Grid grid{run.side(720), run.side(576)};
  std::vector<float> basis;
  for (int u = 0; u < 8; ++u)
    for (int k = 0; k < 8; ++k)
      basis.push_back(
          float(std::sqrt(u ? 0.25 : 0.125) * std::cos((2 * k + 1) * u * std::numbers::pi / 16)));
  auto in = run.random<float>(grid.size()), out = run.zeros<float>(grid.size());
  run.launch({grid.width, grid.height}, {8, 8}, in, out, run.array(basis), Local<float>{64},
             grid.width);
  run.expect(out, grid.each([&](int x, int y) {
    int u = x % 8, v = y % 8;
    return sum(0, 8, [&](int j) {
      const float* row = &in[grid.at(x - u, y - v + j)];
      return basis[v * 8 + j] * sum(0, 8, [&](int i) { return basis[u * 8 + i] * row[i]; });
    });
  }));
}

WORKLOAD(stereo_match) {
  Grid grid{run.side(240), run.side(160)};
  int shifts = 16, window = 5, pitch = grid.width + shifts + window;
  auto left = run.random<uint8_t>(pitch * (grid.height + window), 0, 256);
  auto right = run.random<uint8_t>(pitch * (grid.height + window), 0, 256);
  auto disparity = run.zeros<uint8_t>(grid.size());
  run.launch({grid.width, grid.height}, {16, 4}, left, right, disparity, pitch, shifts);
  run.expect(disparity, grid.each([&](int x, int y) {
    std::vector<double> costs(shifts);
    for (int shift = 0; shift < shifts; ++shift)
      costs[shift] = windowSum(window / 2, [&](int dx, int dy) {
        int at = (y + dy + window / 2) * pitch + x + dx + window / 2;
        return std::abs(left[at] - right[at + shift]);
      });
    return std::min_element(costs.begin(), costs.end()) - costs.begin();
  }));
}

WORKLOAD(image_rotate) {
  Grid grid{run.side(400), run.side(300)};
  auto in = run.image(grid.width, grid.height), out = run.image(grid.width, grid.height);
  float sine = 0.6f, cosine = 0.8f;
  run.launch({grid.width, grid.height}, {}, in, out, sine, cosine);
  auto rotated = [&](int x, int y, int c) {
    double cx = (grid.width - 1) / 2.0, cy = (grid.height - 1) / 2.0, px = x - cx, py = y - cy;
    return interpolate(in, grid, px * cosine - py * sine + cx, px * sine + py * cosine + cy, c);
  };
  // GPUs interpolate with weights of only eight bits.
  run.expect(out, grid.eachChannel(rotated), {2});
}

WORKLOAD(image_sharpen) {
  Grid grid{run.side(330), run.side(220)};
  auto in = run.image(grid.width, grid.height), out = run.image(grid.width, grid.height);
  run.launch({grid.width, grid.height}, {16, 16}, in, out, grid.width, grid.height, 0.5f);
  auto sharpened = [&](int x, int y, int c) {
    auto pixel = [&](int dx, int dy) { return in[4 * grid.at(x + dx, y + dy) + c]; };
    return toByte(1.5 * pixel(0, 0) - windowSum(1, pixel) / 18);
  };
  run.expect(out, grid.eachChannel(sharpened), lastBit);
}
