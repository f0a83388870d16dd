#include "support/HostMemory.h"

#include "cruller/Launch.h"
#include "support/Arithmetic.h"
#include "support/Error.h"

#include <sys/mman.h>

#include <atomic>
#include <cstdlib>

namespace cruller {
namespace {

constexpr size_t page = 4096;
constexpr size_t hugePage = size_t{2} << 20;

/// Within huge pages, the same index of two buffers would fall into the same sets of every cache.
size_t nextColour() {
  static std::atomic<unsigned> count;
  return count.fetch_add(5, std::memory_order_relaxed) % 16 * page;
}

/// Huge pages spare a large buffer most of its page faults and TLB misses, but need alignment.
std::byte* mapHuge(size_t size) {
  void* mapping =
      mmap(nullptr, size + hugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  size_t lead = -reinterpret_cast<uintptr_t>(mapping) % hugePage;
  std::byte* start = static_cast<std::byte*>(mapping) + lead;
  if (lead != 0) munmap(mapping, lead);
  munmap(start + size, hugePage - lead);
  madvise(start, size, MADV_HUGEPAGE);
  return start;
}

} // namespace

HostMemory::HostMemory(size_t size) {
  if (size < hugePage) {
    data_ = static_cast<std::byte*>(
        std::aligned_alloc(abi::memoryAlignment, alignUp(size, abi::memoryAlignment)));
  } else {
    size_t colour = nextColour();
    mapped_ = alignUp(colour + size, page);
    if (std::byte* start = mapHuge(mapped_)) data_ = start + colour;
  }
  require(data_, CL_MEM_OBJECT_ALLOCATION_FAILURE, "cannot allocate {} bytes of host memory", size);
}

HostMemory::~HostMemory() {
  if (mapped_ == 0)
    std::free(data_);
  else
    munmap(data_ - reinterpret_cast<uintptr_t>(data_) % hugePage, mapped_);
}

} // namespace cruller
