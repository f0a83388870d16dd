// Cuts a launch's range into CUDA's blocks and grids.
#pragma once

#include "cruller/Grid.h"
#include "drivers/Device.h"

#include <algorithm>

namespace cruller::cuda {

inline constexpr uint64_t warpSize = 32;

struct BlockRules {
  uint64_t mostThreads = 1;
  uint64_t multiprocessors = 1;
  /// Then blocks need not be the application's groups, and may reach past the end of dimension 0.
  bool ignoresGroups = false;
};

drivers::Size3 chooseBlock(const drivers::Range& range, const BlockRules& rules);

/// Calls `issue` with the record, the number of blocks and their size, for each grid. One nearly
/// always does. Where blocks may not overhang, the smaller ones at the range's ends take grids of
/// their own.
template <class Issue>
void forEachGrid(const drivers::Range& range, const drivers::Size3& block, bool mayOverhang,
                 Issue issue) {
  const drivers::Size3 largestGrid{abi::longestGrid / block[0], UINT16_MAX, UINT16_MAX};
  abi::Grid grid{.launch = {.workDim = range.workDim}};
  for (unsigned d = 0; d < 3; ++d) {
    grid.launch.globalOffset[d] = range.globalOffset[d];
    grid.launch.globalSize[d] = range.globalSize[d];
    grid.launch.localSize[d] = block[d];
    grid.launch.groupCount[d] = (range.globalSize[d] - 1) / block[d] + 1;
  }

  for (unsigned carry = 0; carry < 3;) {
    drivers::Size3 blocks, threads;
    for (unsigned d = 0; d < 3; ++d) {
      const uint64_t done = grid.firstGroup[d] * block[d], left = range.globalSize[d] - done;
      threads[d] = std::min(block[d], left);
      const uint64_t wanted =
          d == 0 && mayOverhang ? (left - 1) / threads[d] + 1 : left / threads[d];
      blocks[d] = std::min(wanted, largestGrid[d]);
      grid.firstGlobalId[d] = range.globalOffset[d] + done;
      if (d == 0) grid.width = std::min(left, blocks[d] * threads[d]);
    }
    issue(grid, blocks, threads);
    for (carry = 0; carry < 3; ++carry) {
      if ((grid.firstGroup[carry] += blocks[carry]) < grid.launch.groupCount[carry]) break;
      grid.firstGroup[carry] = 0;
    }
  }
}

} // namespace cruller::cuda
