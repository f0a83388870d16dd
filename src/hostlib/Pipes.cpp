#include "hostlib/Pipes.h"

#include <algorithm>
#include <atomic>

namespace cruller::hostlib {
namespace {

using Count = std::atomic_ref<uint64_t>;

/// The first packet that this side may not reserve yet.
uint64_t limitOf(abi::Pipe& pipe, abi::PipeSide side) {
  if (side == abi::PipeReader) return Count(pipe.sides[abi::PipeWriter].released);
  return Count(pipe.sides[abi::PipeReader].released) + pipe.capacity;
}

} // namespace

uint64_t reservePackets(abi::Pipe& pipe, abi::PipeSide side, uint32_t count) {
  const Count reserved(pipe.sides[side].reserved);
  uint64_t first = reserved;
  do {
    if (first + count > limitOf(pipe, side)) return CRULLER_NO_RESERVATION;
  } while (!reserved.compare_exchange_weak(first, first + count));
  return first % pipe.capacity << 32 | count;
}

/// Reservations are committed in any order. Whoever commits the last that is open releases all.
void commitPackets(abi::Pipe& pipe, abi::PipeSide side, uint32_t count) {
  abi::PipeCounts& counts = pipe.sides[side];
  const uint64_t committed = Count(counts.committed) += count;
  if (committed != Count(counts.reserved)) return;
  const Count released(counts.released);
  for (uint64_t old = released; old < committed;)
    if (released.compare_exchange_weak(old, committed)) return;
}

uint32_t countPackets(abi::Pipe& pipe) {
  const uint64_t taken = Count(pipe.sides[abi::PipeReader].reserved);
  return std::min<uint64_t>(limitOf(pipe, abi::PipeReader) - taken, pipe.capacity);
}

} // namespace cruller::hostlib
