// Index arithmetic for the references of 2-D kernels.
#pragma once

#include "Workload.h"

#include <array>

namespace bench {

struct Grid {
  int width, height;

  int size() const { return width * height; }
  bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < width && y < height; }
  bool onBorder(int x, int y) const { return !contains(x - 1, y - 1) || !contains(x + 1, y + 1); }

  /// The index of a cell, clamped to the grid.
  int at(int x, int y) const {
    return std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1);
  }
  int wrapped(int x, int y) const { return (y + height) % height * width + (x + width) % width; }

  std::array<int, 4> cross(int x, int y) const {
    return {at(x - 1, y), at(x + 1, y), at(x, y - 1), at(x, y + 1)};
  }
  double crossSum(const std::vector<float>& values, int x, int y) const {
    return sum(0, 4, [&, cells = cross(x, y)](int i) { return values[cells[i]]; });
  }

  /// Turns a function of (x, y) into one of the index.
  auto each(auto function) const {
    return [=, this](int i) { return function(i % width, i / width); };
  }
  /// The same for a function of (x, y, channel), with four channels in a pixel.
  auto eachChannel(auto function) const {
    return [=, this](int i) { return function(i / 4 % width, i / 4 / width, i % 4); };
  }
};

/// The sum of term(dx, dy) over a square about the origin.
double windowSum(int radius, auto term) {
  return sum(-radius, radius + 1, [&](int dy) {
    return sum(-radius, radius + 1, [&](int dx) { return term(dx, dy); });
  });
}

} // namespace bench
