// A context's shared virtual memory: what clSVMAlloc has handed out.
#pragma once

#include "core/Device.h"

#include <map>
#include <optional>
#include <shared_mutex>

namespace cruller::core {

/// Commands and buffers that use one hold it, so freeing it too early does them no harm.
struct SharedAllocation {
  std::unique_ptr<drivers::Storage> storage;
  std::span<std::byte> bytes;

  /// From a pointer into it up to its end.
  size_t sizeFrom(const void* pointer) const {
    return std::to_address(bytes.end()) - static_cast<const std::byte*>(pointer);
  }
};

class SharedMemory {
public:
  using Allocation = std::shared_ptr<const SharedAllocation>;

  explicit SharedMemory(std::span<const Ref<Device>> devices);

  /// What all those of the devices have that have any shared memory. Zero if none has.
  cl_device_svm_capabilities capabilities() const { return capabilities_; }
  bool reachesAllDevices() const { return reachesAllDevices_; }

  /// `alignment` is a power of two.
  void* allocate(size_t size, size_t alignment, bool hasAtomics);
  /// False unless allocate() has returned this pointer.
  bool free(const void* pointer);
  /// The one that the pointer points into, or just past. Null if there is none.
  Allocation find(const void* pointer) const;

  /// Whether the host sees a copy of each allocation, which maps and unmaps bring up to date. That
  /// is so where the context's only device has memory of its own.
  bool isMirrored() const { return isMirrored_; }
  /// `written` is how many bytes the host may change.
  void addMapping(const void* pointer, size_t written);
  /// That number, if the pointer was mapped.
  std::optional<size_t> removeMapping(const void* pointer);

  /// Whether kernels have been given any shared memory, the system's included, or may have been.
  bool isInUse() const { return isInUse_.load(std::memory_order_relaxed); }
  void markInUse() { isInUse_.store(true, std::memory_order_relaxed); }
  /// Whether a kernel may wait for the host through an allocation's atomics.
  bool hasAtomics() const { return hasAtomics_.load(std::memory_order_relaxed); }

private:
  /// A device with memory of its own if there is one, since the others can use any host memory.
  drivers::Device* allocator_ = nullptr;
  cl_device_svm_capabilities capabilities_ = 0;
  bool reachesAllDevices_ = true;
  const bool isMirrored_;
  std::atomic<bool> isInUse_ = false;
  std::atomic<bool> hasAtomics_ = false;

  mutable std::shared_mutex mutex_;
  std::map<const void*, Allocation> allocations_;
  std::multimap<const void*, size_t> mappings_;
};

} // namespace cruller::core
