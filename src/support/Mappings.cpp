#include "support/Mappings.h"

#include "support/Fork.h"
#include "support/Machine.h"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cinttypes>
#include <cstdio>

namespace cruller {
namespace {

constexpr uint64_t pageSize = 4096;
constexpr uint64_t addressSpaceSize = uint64_t{1} << 47;

uint64_t pageOf(const void* pointer) {
  return reinterpret_cast<uint64_t>(pointer) / pageSize * pageSize;
}

/// With MS_ASYNC, Linux does nothing but look for holes.
bool isMapped(uint64_t start, uint64_t size) {
  return msync(reinterpret_cast<void*>(start), size, MS_ASYNC) == 0 || errno != ENOMEM;
}

/// Reserved ranges that nothing may access, which can be vast, do not count.
uint64_t longestAccessibleRun() {
  std::FILE* maps = std::fopen("/proc/thread-self/maps", "re");
  if (!maps) return addressSpaceSize;
  uint64_t longest = 0, runStart = 0, runEnd = 0, start = 0, end = 0;
  char reads = 0, writes = 0;
  while (std::fscanf(maps, "%" SCNx64 "-%" SCNx64 " %c%c%*[^\n]", &start, &end, &reads, &writes) ==
         4) {
    if (reads == '-' && writes == '-') continue;
    if (start != runEnd) runStart = start;
    runEnd = end;
    longest = std::max(longest, runEnd - runStart);
  }
  std::fclose(maps);
  return longest;
}

} // namespace

bool isMapped(const void* pointer) { return isMapped(pageOf(pointer), 1); }

uint64_t mostBytesAround(const void* pointer) {
  // Nothing depends on a bound below this.
  constexpr uint64_t firstReach = uint64_t{256} << 20;
  const uint64_t page = pageOf(pointer);
  uint64_t above = firstReach, below = firstReach;
  while (above < addressSpaceSize && isMapped(page, above)) above *= 2;
  while (below <= page && isMapped(page - below, below)) below *= 2;
  return above + below;
}

uint64_t mostBytesOfAnyObject() {
  // The list of mappings is slow to read, so it is read again only once their total has changed.
  static std::mutex mutex;
  static uint64_t knownTotal = 0, knownData = 0, longest = addressSpaceSize;
  uint64_t total = 0, data = 0;
  std::sscanf(readSystemFile("/proc/thread-self/statm").c_str(),
              "%" SCNu64 " %*s %*s %*s %*s %" SCNu64, &total, &data);
  const ProcessLock lock(mutex);
  if (total != knownTotal || data != knownData) longest = longestAccessibleRun();
  knownTotal = total;
  knownData = data;
  return longest;
}

} // namespace cruller
