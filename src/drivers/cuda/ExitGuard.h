// CUDA tears itself down in exit(), and no thread of ours may be inside it then.
#pragma once

#include "support/Thread.h"

#include <atomic>
#include <cstdlib>

namespace cruller::cuda {

/// While one lives, exit() waits. It is false if that has begun, and CUDA must be left alone.
class ExitGuard {
public:
  ExitGuard() { ++inside; }
  ExitGuard(const ExitGuard&) = delete;
  ~ExitGuard() { --inside; }
  explicit operator bool() const { return !exiting; }

  /// After CUDA has started, so that this handler runs before its own.
  static void install() {
    [[maybe_unused]] static const int once = std::atexit([] {
      exiting = true;
      spinUntil(std::chrono::seconds(1), [] { return inside == 0; });
    });
  }

private:
  static inline std::atomic<bool> exiting = false;
  static inline std::atomic<unsigned> inside = 0;
};

} // namespace cruller::cuda
