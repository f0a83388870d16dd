#pragma once

#include <cstddef>
#include <utility>

namespace cruller {

/// An owned block of host memory for a buffer's contents, aligned for every OpenCL type.
class HostMemory {
public:
  HostMemory() = default;
  /// Throws CL_MEM_OBJECT_ALLOCATION_FAILURE.
  explicit HostMemory(size_t size);
  HostMemory& operator=(HostMemory&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(mapped_, other.mapped_);
    return *this;
  }
  ~HostMemory();

  /// Gives the system back the large blocks that are kept for reuse.
  static void releaseSpares();

  std::byte* data() const { return data_; }

private:
  std::byte* data_ = nullptr;
  /// The length of the mapping in whose first huge page the data begins, or 0 if it is on the heap.
  size_t mapped_ = 0;
};

} // namespace cruller
