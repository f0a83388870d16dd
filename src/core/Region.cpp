#include "core/Region.h"

#include "support/Arithmetic.h"

namespace cruller::core {

Layout Layout::at(const Size3& origin) const {
  size_t rows = saturatingMultiply(origin[1], rowPitch);
  size_t slices = saturatingMultiply(origin[2], slicePitch);
  return {saturatingAdd(saturatingAdd(offset, origin[0]), saturatingAdd(rows, slices)), rowPitch,
          slicePitch};
}

size_t Layout::end(const Size3& region) const {
  return at({region[0], region[1] - 1, region[2] - 1}).offset;
}

bool overlap(const Layout& a, const Layout& b, const Size3& region) {
  if (a.end(region) <= b.offset || b.end(region) <= a.offset) return false;

  // The rows of each lie in ascending order, so the two lists are walked as in a merge.
  auto start = [&](const Layout& layout, size_t row) {
    return layout.at({0, row % region[1], row / region[1]}).offset;
  };
  const size_t rows = region[1] * region[2];
  for (size_t i = 0, j = 0; i < rows && j < rows;) {
    if (start(a, i) + region[0] <= start(b, j))
      ++i;
    else if (start(b, j) + region[0] <= start(a, i))
      ++j;
    else
      return true;
  }
  return false;
}

} // namespace cruller::core
