#include "check/Quarantine.h"

#include <atomic>
#include <iterator>

namespace cruller::check {

void quarantine(void* storage) {
  static constinit std::atomic<void*> kept[1 << 14];
  static constinit std::atomic<size_t> count;
  ::operator delete(kept[count++ % std::size(kept)].exchange(storage));
}

} // namespace cruller::check
