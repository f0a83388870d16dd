#include "support/HostMemory.h"

#include "cruller/Launch.h"
#include "support/Arithmetic.h"
#include "support/Error.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <mutex>

namespace cruller {
namespace {

constexpr size_t page = 4096;
constexpr size_t hugePage = size_t{2} << 20;

constexpr size_t colours = 16;

/// Where a large block begins in its mapping. Within huge pages, the same index of two buffers
/// would otherwise fall into the same sets of every cache. The half page keeps it away from where
/// malloc puts large arrays: copies between places a few bytes apart in their pages are slow.
size_t nextColour() {
  static std::atomic<unsigned> count;
  return count.fetch_add(5, std::memory_order_relaxed) % colours * page + page / 2;
}

struct Mapping {
  std::byte* start = nullptr;
  size_t size = 0;
};

/// The last few mappings that were given up. Applications make and drop temporary buffers at every
/// step, and fresh pages cost several times what a kernel takes to fill them.
class SpareMappings {
public:
  std::byte* take(size_t size) {
    std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) return nullptr;
    auto found = std::ranges::find(newestFirst_, size, &Mapping::size);
    if (found == newestFirst_.end()) return nullptr;
    std::byte* start = found->start;
    *std::shift_left(found, newestFirst_.end(), 1) = {};
    return start;
  }

  void give(Mapping mapping) {
    // Never waiting for the lock also keeps the child of a fork safe.
    std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || mapping.size > mostBytes / 2) return unmap(mapping);
    unmap(newestFirst_.back());
    std::shift_right(newestFirst_.begin(), newestFirst_.end(), 1);
    newestFirst_.front() = mapping;
    for (size_t total = 0; Mapping& spare : newestFirst_)
      if ((total += spare.size) > mostBytes) unmap(spare);
  }

  void clear() {
    if (std::unique_lock lock(mutex_, std::try_to_lock); lock)
      std::ranges::for_each(newestFirst_, unmap);
  }

private:
  /// About what malloc would keep.
  static constexpr size_t mostBytes = size_t{66} << 20;

  static void unmap(Mapping& mapping) {
    if (mapping.start) munmap(mapping.start, mapping.size);
    mapping = {};
  }

  std::mutex mutex_;
  std::array<Mapping, 8> newestFirst_;
};

constinit SpareMappings spares;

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
    mapped_ = alignUp(size, colours * page) + colours * page;
    std::byte* start = spares.take(mapped_);
    if (!start) start = mapHuge(mapped_);
    if (start) data_ = start + nextColour();
  }
  require(data_, CL_MEM_OBJECT_ALLOCATION_FAILURE, "cannot allocate {} bytes of host memory", size);
}

void HostMemory::releaseSpares() { spares.clear(); }

HostMemory::~HostMemory() {
  if (mapped_ == 0)
    std::free(data_);
  else
    spares.give({data_ - reinterpret_cast<uintptr_t>(data_) % hugePage, mapped_});
}

} // namespace cruller
