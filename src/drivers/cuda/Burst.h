// Tells when a queue's launches come in quick succession, with nothing else between them.
#pragma once

#include "support/Thread.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace cruller::cuda {

class Burst {
public:
  /// By the thread that issues the queue's commands. Returns whether the burst had begun before.
  bool noteLaunch() {
    const uint64_t time = now();
    const bool isClose = time - std::exchange(lastLaunch_, time) < longestGap;
    const unsigned before = isClose ? streak_.load(std::memory_order_relaxed) : 0;
    streak_.store(std::min(before + 1, start), std::memory_order_relaxed);
    return before == start;
  }

  bool isOn() const { return streak_.load(std::memory_order_relaxed) == start; }
  /// By any thread.
  void end() { streak_.store(0, std::memory_order_relaxed); }

private:
  /// It starts with so many launches, which keep the GPU busy while a graph fills.
  static constexpr unsigned start = 4;
  /// In nanoseconds.
  static constexpr uint64_t longestGap = 20'000;

  std::atomic<unsigned> streak_ = 0;
  uint64_t lastLaunch_ = 0;
};

} // namespace cruller::cuda
