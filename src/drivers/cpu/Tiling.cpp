#include "drivers/cpu/Tiling.h"

#include "support/Arithmetic.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace cruller::cpu {
namespace {

/// Keeps local ids, and the time that one box takes, small.
constexpr uint64_t longestSide = 1 << 20;

/// In a range of several rows: long enough for the prefetchers, and short enough that what one row
/// has read is still in the cache for the next.
constexpr uint64_t longestRow = 1024;

/// The largest divisor of `size` up to `limit`; a multiple of `multiple` if there is such a one.
uint64_t largestDivisor(uint64_t size, uint64_t limit, uint64_t multiple) {
  if (size <= limit) return size;
  uint64_t step = std::gcd(size, multiple);
  if (step > limit) step = 1;
  // Most ranges are round, and spare the search.
  uint64_t round = std::bit_floor(limit);
  if (size % round == 0 && round % step == 0) return round;
  uint64_t divisor = limit / step * step;
  while (size % divisor != 0) divisor -= step;
  return divisor;
}

} // namespace

Size3 chooseBox(const Size3& range, const Size3& tile, uint64_t wanted) {
  Size3 box;
  uint64_t count = 1;
  auto cut = [&](int d, uint64_t pieces) {
    box[d] = std::min(range[d], alignUp(divideUp(range[d], pieces), tile[d]));
    return divideUp(range[d], box[d]);
  };

  Size3 pieces;
  for (int d = 0; d < 3; ++d) {
    uint64_t longest = d == 0 && range[1] * range[2] > 1 && wanted > 1 ? longestRow : longestSide;
    box[d] = range[d];
    pieces[d] = range[d] <= longest ? 1 : cut(d, divideUp(range[d], longest));
    count *= pieces[d];
  }
  // The outer dimensions go first, which keeps rows long.
  for (int d = 2; d >= 0 && count < wanted; --d) {
    if (range[d] <= tile[d]) continue;
    count /= pieces[d];
    count *= cut(d, divideUp(wanted, count));
  }
  return box;
}

Size3 shrinkTile(const Size3& range, Size3 tile, uint64_t threads) {
  auto count = [&] {
    return volume(Size3{divideUp(range[0], tile[0]), divideUp(range[1], tile[1]),
                        divideUp(range[2], tile[2])});
  };
  for (int d = 2; d >= 0; --d)
    while (tile[d] > 1 && count() <= threads / 2) tile[d] /= 2;
  return tile;
}

Size3 chooseLocalSize(const Size3& range, const Size3& tile, uint64_t wanted, uint64_t limit) {
  // A group is no smaller than a tile, unless that would leave a single one.
  uint64_t items = volume(range);
  uint64_t least = std::min(volume(tile), wanted > 1 ? divideUp(items, 2) : items);
  uint64_t room = std::min(limit, std::max(items / wanted, least));

  Size3 local;
  for (int d = 0; d < 3; ++d) {
    uint64_t rest = 1;
    for (int later = d + 1; later < 3; ++later) rest *= std::gcd(range[later], tile[later]);
    local[d] = largestDivisor(range[d], std::max(room / rest, std::min(room, tile[d])), tile[d]);
    room /= local[d];
  }
  return local;
}

} // namespace cruller::cpu
