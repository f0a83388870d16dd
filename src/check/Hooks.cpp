#include "check/Hooks.h"

#include "check/Imports.h"

namespace cruller::check {

void hooks::uninitialised(Item& item, uint32_t site, uint8_t origin, checked::Sink sink) {
  item.worker->reportUninitialised(item, site, origin, sink);
}

void hooks::badLane(Item& item, uint32_t site, uint64_t index, uint64_t count) {
  item.worker->reportLane(item, site, index, count);
}

void hooks::dividedByZero(Item& item, uint32_t site) { item.worker->reportDivision(item, site); }

void* findImport(std::string_view name) {
  if (!name.starts_with(checked::hookPrefix)) return nullptr;
  name.remove_prefix(std::size(checked::hookPrefix) - 1);
#define HOOK(function)                                                                             \
  if (name == #function) return reinterpret_cast<void*>(hooks::function)
  HOOK(atomic);
  HOOK(awaitAsyncCopies);
  HOOK(badLane);
  HOOK(badSubscript);
  HOOK(barrier);
  HOOK(beginAsyncCopy);
  HOOK(copy);
  HOOK(dividedByZero);
  HOOK(endAsyncCopy);
  HOOK(fence);
  HOOK(fill);
  HOOK(followPipe);
  HOOK(image);
  HOOK(load);
  HOOK(meet);
  HOOK(recall);
  HOOK(remember);
  HOOK(spaceOf);
  HOOK(store);
  HOOK(uninitialised);
#undef HOOK
  return nullptr;
}

} // namespace cruller::check
