#include "core/SharedMemory.h"

#include "support/Arithmetic.h"
#include "support/Log.h"

#include <mutex>

namespace cruller::core {

SharedMemory::SharedMemory(std::span<const Ref<Device>> devices)
    : isMirrored_(devices.size() == 1 && !devices[0]->capabilities().sharesHostMemory) {
  for (const Ref<Device>& device : devices) {
    const drivers::Capabilities& own = device->capabilities();
    reachesAllDevices_ &= own.svm != 0;
    if (own.svm == 0) continue;
    capabilities_ = allocator_ ? capabilities_ & own.svm : own.svm;
    if (!allocator_ || !own.sharesHostMemory) allocator_ = &device->root().driver();
  }
}

void* SharedMemory::allocate(size_t size, size_t alignment, bool hasAtomics) {
  // With a byte to spare, so that the end of one allocation is never the start of the next.
  const size_t slack = alignment > abi::memoryAlignment ? alignment : 1;
  std::unique_ptr<drivers::Storage> storage = allocator_->allocateShared(size + slack, isMirrored_);
  auto* start = reinterpret_cast<std::byte*>(alignUp(storage->address(), alignment));
  CRULLER_LOG(Info, Memory, "{} holds {} bytes of shared memory", static_cast<void*>(start), size);
  markInUse();
  if (hasAtomics) hasAtomics_ = true;
  std::lock_guard lock(mutex_);
  allocations_[start] =
      std::make_shared<SharedAllocation>(SharedAllocation{std::move(storage), {start, size}});
  return start;
}

bool SharedMemory::free(const void* pointer) {
  std::unique_lock lock(mutex_);
  const auto freed = allocations_.extract(pointer);
  if (!freed) return false;
  mappings_.erase(mappings_.lower_bound(pointer),
                  mappings_.upper_bound(std::to_address(freed.mapped()->bytes.end())));
  // A GPU takes long to release memory.
  lock.unlock();
  return true;
}

SharedMemory::Allocation SharedMemory::find(const void* pointer) const {
  if (!isInUse()) return nullptr;
  std::shared_lock lock(mutex_);
  auto next = allocations_.upper_bound(pointer);
  if (next == allocations_.begin()) return nullptr;
  const Allocation& before = std::prev(next)->second;
  return pointer <= std::to_address(before->bytes.end()) ? before : nullptr;
}

void SharedMemory::addMapping(const void* pointer, size_t written) {
  std::lock_guard lock(mutex_);
  mappings_.emplace(pointer, written);
}

std::optional<size_t> SharedMemory::removeMapping(const void* pointer) {
  std::lock_guard lock(mutex_);
  const auto removed = mappings_.extract(pointer);
  return removed ? std::optional(removed.mapped()) : std::nullopt;
}

} // namespace cruller::core
