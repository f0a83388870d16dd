#include "drivers/cuda/Grids.h"

#include "support/Arithmetic.h"

namespace cruller::cuda {
namespace {

/// Large enough that starting blocks costs little, and small enough that several share a
/// multiprocessor.
constexpr uint64_t usualThreads = 256;
constexpr uint64_t deepestBlock = 64;

uint64_t largestDivisor(uint64_t size, uint64_t most) {
  uint64_t divisor = std::clamp<uint64_t>(most, 1, size);
  while (size % divisor != 0) --divisor;
  return divisor;
}

uint64_t chooseWidth(uint64_t size, uint64_t most, bool mayOverhang) {
  // Whole warps, so that each reads neighbouring addresses and none has idle lanes.
  const uint64_t warps = most / warpSize * warpSize;
  if (mayOverhang) return size <= most || warps == 0 ? std::min(size, most) : warps;
  for (uint64_t width = warps; width > warpSize; width -= warpSize)
    if (size % width == 0) return width;
  return largestDivisor(size, most);
}

} // namespace

drivers::Size3 chooseBlock(const drivers::Range& range, const BlockRules& rules) {
  if (const auto& given = range.localSize) {
    const bool fillsWarps = volume(*given) > warpSize && volume(*given) % warpSize == 0;
    if (fillsWarps || !rules.ignoresGroups) return *given;
  }

  // A small range is spread over all multiprocessors.
  const drivers::Size3& size = range.globalSize;
  const uint64_t share = std::bit_floor(volume(size) / rules.multiprocessors);
  const uint64_t threads = std::min(std::clamp(share, warpSize, usualThreads), rules.mostThreads);

  // Rows share what they load, so the block is one warp wide where other dimensions can fill it.
  const uint64_t rows = threads / std::min(size[0], warpSize);
  const uint64_t height = largestDivisor(size[1], rows);
  const uint64_t depth = largestDivisor(size[2], std::min(rows / height, deepestBlock));
  return {chooseWidth(size[0], threads / (height * depth), rules.ignoresGroups), height, depth};
}

} // namespace cruller::cuda
