// Rectangular parts of memory. A region is given as bytes in a row, rows and slices.
#pragma once

#include "binary/Metadata.h"

#include <cstddef>

namespace cruller::core {

using binary::Size3;

/// Where a region lies: its first byte, and the distances between its rows and between its slices.
struct Layout {
  size_t offset = 0;
  size_t rowPitch = 0;
  size_t slicePitch = 0;

  /// The same, moved by so many bytes, rows and slices. Sums that overflow saturate.
  Layout at(const Size3& origin) const;
  /// The offset just past the region's last byte.
  size_t end(const Size3& region) const;
};

/// Whether two regions of one size share a byte. Neither overlaps itself.
bool overlap(const Layout& a, const Layout& b, const Size3& region);

} // namespace cruller::core
