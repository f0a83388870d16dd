#include "drivers/cuda/Discovery.h"

#include "drivers/cuda/Api.h"
#include "support/Text.h"

#include <unistd.h>

#include <charconv>
#include <set>

namespace cruller::cuda {
namespace {

/// Containers hold the device files of only their own GPUs, while /proc lists all of the host's.
unsigned countDeviceFiles() {
  auto mayOpen = [](const std::string& path) { return access(path.c_str(), R_OK | W_OK) == 0; };
  if (!mayOpen("/dev/nvidiactl")) return 0;
  // The control device has the last minor number.
  unsigned count = 0;
  for (int minor = 0; minor < 255; ++minor) count += mayOpen("/dev/nvidia" + std::to_string(minor));
  return count;
}

/// CUDA reads the list up to the first entry that names no GPU, and takes none if one comes twice.
unsigned countSelected(std::string_view list, unsigned present) {
  std::set<std::string_view> selected;
  for (std::string_view entry : split(list, ',')) {
    entry.remove_prefix(std::min(entry.find_first_not_of(' '), entry.size()));
    unsigned index = present;
    std::from_chars(entry.begin(), entry.end(), index);
    if (index >= present && !entry.starts_with("GPU-") && !entry.starts_with("MIG-")) break;
    if (!selected.insert(entry).second) return 0;
  }
  return std::min<size_t>(selected.size(), present);
}

} // namespace

Census takeCensus() {
  unsigned count = countDeviceFiles();
  if (count == 0) return {0, "there is no /dev/nvidiaN that this user may open"};
  if (const char* list = getenv("CUDA_VISIBLE_DEVICES")) count = countSelected(list, count);
  if (count == 0) return {0, "CUDA_VISIBLE_DEVICES selects no GPU"};
  if (!api().problem.empty()) return {0, api().problem};
  return {count};
}

} // namespace cruller::cuda
