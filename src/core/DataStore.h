// The bytes of a buffer or image, which its sub-buffers and the images made from it share.
#pragma once

#include "core/Context.h"
#include "support/HostMemory.h"

#include <map>
#include <mutex>

namespace cruller::core {

struct ByteRange {
  size_t offset = 0;
  size_t size = 0;

  size_t end() const { return offset + size; }
};

enum class Access {
  Read,
  Write,
  /// Writes every byte, so the old contents need not be brought along.
  Overwrite,
};

/// Keeps a copy on the host and one on each device with memory of its own, each made when first
/// needed, and knows for each byte which copies are current. So devices may write different parts
/// at once. A null device stands for the host.
class DataStore {
public:
  /// `hostPointer` is the application's memory for the host's copy, or null.
  DataStore(const Context& context, size_t size, void* hostPointer);

  /// Whether the application's memory is an allocation of shared virtual memory.
  bool isShared() const { return shared_ != nullptr; }

  /// Of the first byte in this device's copy.
  uint64_t address(Device* device) {
    return hostOnly_ ? reinterpret_cast<uint64_t>(host_) : lockedAddress(device);
  }

  /// Makes the range current on the device, and for a write, out of date everywhere else.
  void acquire(Device* device, ByteRange range, Access access) {
    if (!hostOnly_) migrate(device, range, access);
  }

private:
  /// A set of copies. Bit 0 is the host's, and bit i + 1 that of onDevice_[i].
  using Copies = uint64_t;

  struct DeviceCopy {
    const Device* root;
    std::unique_ptr<drivers::Storage> storage;
  };

  uint64_t lockedAddress(Device* device);
  void migrate(Device* device, ByteRange range, Access access);
  unsigned copyFor(Device* device);
  void transfer(ByteRange range, Copies& current, unsigned to);
  std::map<size_t, Copies>::iterator splitAt(size_t offset);

  const size_t size_;
  const SharedMemory::Allocation shared_;
  /// All of the context's devices can use the host's copy, so there is nothing to track.
  const bool hostOnly_;
  std::byte* host_;
  HostMemory owned_;

  std::mutex mutex_;
  std::vector<DeviceCopy> onDevice_;
  /// From each offset up to the next. The last entry only marks the end.
  std::map<size_t, Copies> current_;
};

} // namespace cruller::core
