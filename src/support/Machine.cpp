#include "support/Machine.h"

#include "support/Text.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace cruller {
namespace {

/// Zero for "max", "-1" and a missing file, which all mean that there is no limit.
uint64_t limitIn(std::string_view text) {
  return std::max(0LL, std::strtoll(std::string(text).c_str(), nullptr, 10));
}

void tighten(ResourceLimits& limits, uint64_t quota, uint64_t period, uint64_t memory) {
  if (quota != 0 && period != 0)
    limits.processors = std::min<uint64_t>(limits.processors, (quota + period - 1) / period);
  if (memory != 0) limits.memory = std::min(limits.memory, memory);
}

void readGroup(ResourceLimits& limits, std::string_view controllers, const std::string& folder) {
  auto limit = [&](const char* file) { return limitIn(readSystemFile(folder + file)); };
  if (controllers.empty()) {
    std::string bandwidth = readSystemFile(folder + "/cpu.max");
    auto words = split(bandwidth, ' ');
    words.resize(2);
    tighten(limits, limitIn(words[0]), limitIn(words[1]), limit("/memory.max"));
  }
  for (std::string_view controller : split(controllers, ',')) {
    if (controller == "cpu")
      tighten(limits, limit("/cpu.cfs_quota_us"), limit("/cpu.cfs_period_us"), 0);
    if (controller == "memory") tighten(limits, 0, 0, limit("/memory.limit_in_bytes"));
  }
}

} // namespace

std::string readSystemFile(const std::string& path) {
  int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  char text[4096];
  ssize_t size = read(file, text, sizeof text);
  close(file);
  return {text, static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

const CpuSet& processCpus() {
  static const CpuSet cpus = [] {
    CpuSet set{};
    sched_getaffinity(getpid(), sizeof set, set.data());
    return set;
  }();
  return cpus;
}

ResourceLimits controlGroupLimits(const std::string& membership, const std::string& mount) {
  ResourceLimits limits;
  for (std::string_view line : split(membership, '\n')) { // NUMBER:CONTROLLERS:PATH
    line.remove_prefix(line.find(':') + 1);
    std::string_view controllers = line.substr(0, line.find(':'));
    std::string folder = mount + "/" + std::string(controllers);
    // In a container, the top of the hierarchy is the process's own group, whatever its path says.
    readGroup(limits, controllers, folder);
    for (std::string_view name : split(line.substr(line.find(':') + 1), '/'))
      readGroup(limits, controllers, (folder += '/') += name);
  }
  return limits;
}

size_t cacheSize() {
  // sysconf adds up the separate caches of AMD's chiplets.
  static const size_t size = [] {
    uint64_t kibibytes = 1024;
    for (std::string level : {"2", "3"})
      kibibytes = std::max(
          kibibytes,
          limitIn(readSystemFile("/sys/devices/system/cpu/cpu0/cache/index" + level + "/size")));
    return kibibytes << 10;
  }();
  return size;
}

const ResourceLimits& processLimits() {
  static const ResourceLimits limits = [] {
    ResourceLimits result =
        controlGroupLimits(readSystemFile("/proc/self/cgroup"), "/sys/fs/cgroup");
    unsigned cpus = CPU_COUNT_S(sizeof(CpuSet), processCpus().data());
    result.processors = std::clamp(cpus, 1U, result.processors);
    result.memory =
        std::min<uint64_t>(result.memory, sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    return result;
  }();
  return limits;
}

} // namespace cruller
