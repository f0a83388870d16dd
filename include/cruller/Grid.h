// What a kernel's code on a GPU is handed. Any change needs a new launchVersion.
#pragma once

#include "cruller/Launch.h"

#include <bit>

namespace cruller::abi {

/// The first parameter of a kernel on a GPU; the kernel's own follow, so `arguments` is unused. One
/// launch may take several grids: a grid's groups are all of one size, and limited in number.
///
/// A `local` argument is a 32-bit offset into the dynamic shared memory. The plain form keeps a
/// copy of this record in the first gridBytes of that.
struct Grid {
  Launch launch;
  uint64_t firstGroup[3];
  uint64_t firstGlobalId[3];
  /// How many of the range's work-items it has in dimension 0. Its last block may reach past them.
  uint32_t width;
};

/// The most threads that a grid has in any dimension.
inline constexpr uint64_t longestGrid = INT32_MAX;

/// The room that is set aside for the record.
inline constexpr uint32_t gridBytes = 256;
static_assert(sizeof(Grid) <= gridBytes);

/// Of all parameters of a kernel, on every driver.
inline constexpr size_t parameterBytes = 4096;

/// For every 32-bit n, n / d is (n * factor + addend) >> 32 >> shift.
struct Reciprocal {
  uint32_t factor;
  uint32_t shift;
  uint64_t addend;
};

/// Of a divisor that is not 0. The factor is rounded up where that is exact enough. Otherwise it is
/// rounded down, and the addend makes n one larger.
constexpr Reciprocal reciprocalOf(uint32_t divisor) {
  const uint32_t shift = std::bit_width(divisor) - 1;
  const uint64_t scale = uint64_t{1} << 32 << shift;
  const auto factor = static_cast<uint32_t>((scale - 1) / divisor);
  const uint64_t excess = (uint64_t{factor} + 1) * divisor - scale;
  if (excess != 0 && excess <= uint64_t{1} << shift) return {factor + 1, shift, 0};
  return {factor, shift, factor};
}

} // namespace cruller::abi
