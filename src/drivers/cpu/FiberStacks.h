// Stacks for work-items, each with a guard page below it.
#pragma once

#include <cstddef>
#include <vector>

namespace cruller::cpu {

/// Each stack is a block whose size is a power of two, and which is aligned to that size.
class FiberStacks {
public:
  FiberStacks() = default;
  FiberStacks(const FiberStacks&) = delete;
  FiberStacks& operator=(const FiberStacks&) = delete;
  ~FiberStacks() { unmapAll(); }

  /// Takes all stacks back. Those that follow have room for this many bytes of a kernel's frames.
  void reset(size_t frameBytes);

  size_t blockSize() const { return blockSize_; }

  /// Returns the end of a block. Throws std::bad_alloc.
  std::byte* take();
  void giveBack(std::byte* end) { free_.push_back(end); }

private:
  std::byte* map() const;
  void unmapAll();

  size_t blockSize_ = 0;
  std::vector<std::byte*> all_;
  std::vector<std::byte*> free_;
};

} // namespace cruller::cpu
