// Stacks for work-items, each with a guard page below it.
#pragma once

#include <cstddef>
#include <vector>

namespace cruller::cpu {

/// Each stack is a block whose size is a power of two, and which is aligned to that size. They are
/// handed out upwards, so that a work-item's stack lies above those of the ones that wait before
/// it.
class FiberStacks {
public:
  /// Reserves addresses only. Throws std::bad_alloc.
  FiberStacks(size_t count, size_t frameBytes);
  FiberStacks(const FiberStacks&) = delete;
  FiberStacks& operator=(const FiberStacks&) = delete;
  ~FiberStacks();

  bool suffices(size_t count, size_t frameBytes) const;
  /// Whether the kernel had little private data, so that these are cheap to keep.
  bool areSmall() const;
  size_t blockSize() const { return blockSize_; }

  /// Makes all stacks free again.
  void reset();
  /// Returns the end of a block. Throws std::bad_alloc.
  std::byte* take();
  void giveBack(std::byte* end) { givenBack_.push_back(end); }

private:
  const size_t count_;
  const size_t blockSize_;
  std::byte* area_;
  std::byte* first_;
  size_t taken_ = 0;
  size_t opened_ = 0;
  std::vector<std::byte*> givenBack_;
};

} // namespace cruller::cpu
