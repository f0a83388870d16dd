#include "drivers/cpu/FiberStacks.h"

#include <sys/mman.h>

#include <bit>
#include <cstdint>
#include <new>

namespace cruller::cpu {
namespace {

constexpr size_t guardSize = 4096;
/// For the driver's frames, the application's signal handlers and calls made from the debugger.
constexpr size_t headroom = size_t{64} << 10;

size_t blockSizeFor(size_t frameBytes) { return std::bit_ceil(guardSize + headroom + frameBytes); }

} // namespace

FiberStacks::FiberStacks(size_t count, size_t frameBytes)
    : count_(count), blockSize_(blockSizeFor(frameBytes)) {
  void* area = mmap(nullptr, (count_ + 1) * blockSize_, PROT_NONE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (area == MAP_FAILED) throw std::bad_alloc();
  area_ = static_cast<std::byte*>(area);
  first_ = area_ + (-reinterpret_cast<uintptr_t>(area) & (blockSize_ - 1));
}

FiberStacks::~FiberStacks() { munmap(area_, (count_ + 1) * blockSize_); }

bool FiberStacks::suffices(size_t count, size_t frameBytes) const {
  return count <= count_ && blockSizeFor(frameBytes) <= blockSize_;
}

bool FiberStacks::areSmall() const { return blockSize_ == blockSizeFor(0); }

void FiberStacks::reset() {
  taken_ = 0;
  givenBack_.clear();
}

std::byte* FiberStacks::take() {
  if (!givenBack_.empty()) {
    std::byte* end = givenBack_.back();
    givenBack_.pop_back();
    return end;
  }
  std::byte* block = first_ + taken_ * blockSize_;
  if (taken_ == opened_) {
    if (mprotect(block + guardSize, blockSize_ - guardSize, PROT_READ | PROT_WRITE) != 0)
      throw std::bad_alloc();
    ++opened_;
  }
  ++taken_;
  return block + blockSize_;
}

} // namespace cruller::cpu
