// From a block literal to the argument block of its kernel: see backend/frontend/Blocks.h.
#pragma once

#include "enqueue/Command.h"

#include <cstring>

namespace cruller::enqueue {

/// The memory objects that a family's first kernel was given.
class Objects {
public:
  Objects(const binary::KernelInfo& kernel, const drivers::Launch& launch);

  /// Whether an index of 32 bits could wrap within one.
  bool anyIsHuge() const { return !objects_.empty() && objects_.front().bytes.size > INT32_MAX; }

  /// Fills in the arguments of a command that has its kernel. Throws InvalidArgumentSize, and
  /// OutOfResources for more than `localLimit` bytes of local memory.
  void bind(Command& command, const std::byte* literal, const uint64_t* localSizes,
            uint64_t localLimit) const;

private:
  struct Object {
    abi::MemoryArgument bytes;
    /// An image or a pipe: a block can capture its address, but none within it.
    bool isOpaque;
  };

  /// The image or pipe at this address, or else the largest that it lies in or at the end of, or
  /// null.
  const Object* find(uint64_t address) const;
  const Object* findEnding(uint64_t address) const;

  /// By falling size.
  std::vector<Object> objects_;
  const bool sharesMemory_;
};

template <class T>
T valueAt(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

} // namespace cruller::enqueue
