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

} // namespace

void FiberStacks::reset(size_t frameBytes) {
  size_t blockSize = std::bit_ceil(guardSize + headroom + frameBytes);
  if (blockSize != blockSize_) unmapAll();
  blockSize_ = blockSize;
  free_.assign(all_.rbegin(), all_.rend());
}

std::byte* FiberStacks::take() {
  if (free_.empty()) return all_.emplace_back(map());
  std::byte* end = free_.back();
  free_.pop_back();
  return end;
}

std::byte* FiberStacks::map() const {
  void* area = mmap(nullptr, 2 * blockSize_, PROT_NONE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (area == MAP_FAILED) throw std::bad_alloc();
  size_t skipped = -reinterpret_cast<uintptr_t>(area) & (blockSize_ - 1);
  std::byte* block = static_cast<std::byte*>(area) + skipped;
  if (skipped != 0) munmap(area, skipped);
  munmap(block + blockSize_, blockSize_ - skipped);
  if (mprotect(block + guardSize, blockSize_ - guardSize, PROT_READ | PROT_WRITE) != 0) {
    munmap(block, blockSize_);
    throw std::bad_alloc();
  }
  return block + blockSize_;
}

void FiberStacks::unmapAll() {
  for (std::byte* end : all_) munmap(end - blockSize_, blockSize_);
  all_.clear();
}

} // namespace cruller::cpu
