#include "core/FreeShared.h"

namespace cruller::core {

void FreeShared::run() {
  if (callback_) return callback_(queue().handle(), pointers_.size(), pointers_.data(), userData_);
  for (const void* pointer : pointers_) context().sharedMemory().free(pointer);
}

} // namespace cruller::core
