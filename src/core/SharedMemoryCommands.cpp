#include "core/SharedMemoryCommands.h"

namespace cruller::core {

void Prefetch::add(SharedMemory::Allocation allocation, const void* pointer, size_t size) {
  if (allocation && size != 0)
    parts_.push_back({std::move(allocation), reinterpret_cast<uint64_t>(pointer), size});
}

void Prefetch::run() {
  for (const Part& part : parts_) queue().stream().prefetch(part.address, part.size, toHost_);
}

void FreeShared::run() {
  if (callback_) return callback_(queue().handle(), pointers_.size(), pointers_.data(), userData_);
  for (const void* pointer : pointers_) context().sharedMemory().free(pointer);
}

} // namespace cruller::core
