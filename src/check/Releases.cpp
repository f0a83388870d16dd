#include "check/Releases.h"

#include <algorithm>
#include <bit>

namespace cruller::check {
namespace {

constexpr uint64_t mostGroups = 1 << 16;

/// Mostly there is nothing to add, and then threads need not fight over the cache line.
void add(std::atomic<Releases::Places>& set, Releases::Places more) {
  if (more & ~set.load(std::memory_order_relaxed)) set |= more;
}

} // namespace

/// Neighbouring words never share one.
Releases::Places Releases::placeOf(const void* address) {
  const uint64_t word = reinterpret_cast<uintptr_t>(address) / 4;
  return Places{1} << (word + (word / 64 * 0x9e3779b97f4a7c15 >> 58)) % 64;
}

Releases::Releases(uint64_t groups) : groups_(std::min(groups, mostGroups)) {}

void Releases::record(uint64_t group, Places heard, Places written, uint32_t epochs) {
  add(passedOn_[std::countr_zero(written)], heard);
  if (epochs == 0) return;
  Group& own = groups_[group % mostGroups];
  add(own.written, written);
  if (own.epochs.load(std::memory_order_relaxed) < epochs) own.epochs = epochs;
}

bool Releases::mayCover(Places heard, uint64_t group, uint32_t epoch) const {
  const Group& other = groups_[group % mostGroups];
  if (epoch >= other.epochs) return false;
  for (Places followed = 0; !(heard & other.written);) {
    if (followed == heard) return false;
    const int next = std::countr_zero(heard & ~followed);
    followed |= Places{1} << next;
    heard |= passedOn_[next];
  }
  return true;
}

} // namespace cruller::check
