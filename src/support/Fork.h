// The child of a fork has one thread, and would wait for good for a lock that another one held.
#pragma once

#include <mutex>

namespace cruller {

/// While one lives, forks wait. Its scope must be short, and call neither the scheduler nor the
/// application.
class NoFork {
public:
  NoFork();
  NoFork(const NoFork&) = delete;
  ~NoFork();
};

/// Holds the mutex of something that the whole process shares, and so also its children.
class ProcessLock : private NoFork {
public:
  explicit ProcessLock(std::mutex& mutex) : lock_(mutex) {}

private:
  std::lock_guard<std::mutex> lock_;
};

} // namespace cruller
