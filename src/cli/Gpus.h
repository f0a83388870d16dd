// The machine's GPUs, of any vendor, and whether Cruller can use each.
#pragma once

#include <string>
#include <vector>

namespace cruller::cli {

struct GpuFinding {
  /// Its vendor, address and kernel driver.
  std::string description;
  /// Empty if it is usable.
  std::string obstacle;
};

/// Starts CUDA where there is a GPU for it.
std::vector<GpuFinding> findGpus();

} // namespace cruller::cli
