// How much of the machine this process may use.
#pragma once

#include <sched.h>

#include <array>
#include <cstdint>
#include <string>

namespace cruller {

/// Room for 8192 CPUs, the most that Linux supports.
using CpuSet = std::array<cpu_set_t, 8>;

/// The main thread's affinity, as it was on first use.
const CpuSet& processCpus();

struct ResourceLimits {
  unsigned processors = UINT32_MAX;
  uint64_t memory = UINT64_MAX;
};

/// The tightest limits of a control group and its ancestors, in version 1 or 2. `membership` is the
/// text of /proc/self/cgroup, and `mount` the folder of the hierarchies.
ResourceLimits controlGroupLimits(const std::string& membership, const std::string& mount);

/// By affinity, physical memory and control groups together.
const ResourceLimits& processLimits();

/// Of the last-level cache that one processor reaches.
size_t cacheSize();

/// The first few KiB of a file under /proc or /sys. Empty if it cannot be read.
std::string readSystemFile(const std::string& path);

} // namespace cruller
