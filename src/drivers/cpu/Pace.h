#pragma once

#include "support/Arithmetic.h"

#include <algorithm>
#include <atomic>

namespace cruller::cpu {

/// In nanoseconds: work that takes less is done before another thread could have joined in.
inline constexpr uint64_t briefTime = 4000;

/// How long a kernel's launches have been taking, in nanoseconds of one thread. It only steers who
/// runs them, so launches that record at the same time may overwrite each other.
class Pace {
public:
  /// By the last launch. Until there has been one, very long.
  uint64_t expectedTime(uint64_t items) const {
    return saturatingMultiply(picosecondsPerItem_.load(relaxed), items) / 1000;
  }

  /// By many launches, as a wrong yes holds up the application.
  bool isSurelyBrief(uint64_t items) const {
    return credit_.load(relaxed) >= trusted && items <= briefItems_.load(relaxed);
  }

  void record(uint64_t items, uint64_t time) {
    const uint64_t pace = time * 1000 / items;
    picosecondsPerItem_.store(pace, relaxed);
    if (time < briefTime) {
      briefItems_.store(briefTime * 1000 / (pace + 1), relaxed);
      credit_.store(std::min(credit_.load(relaxed) + 1, 4 * trusted), relaxed);
    } else {
      // A launch that was only a little long may have met an interrupt.
      credit_.store(time < 100 * briefTime ? credit_.load(relaxed) / 2 : 0, relaxed);
    }
  }

private:
  static constexpr auto relaxed = std::memory_order_relaxed;
  static constexpr unsigned trusted = 16;

  std::atomic<uint64_t> picosecondsPerItem_ = UINT64_MAX;
  /// How many work-items would still be brief, at the pace of the last launch that was.
  std::atomic<uint64_t> briefItems_ = 0;
  /// Grows with each brief launch.
  std::atomic<unsigned> credit_ = 0;
};

} // namespace cruller::cpu
