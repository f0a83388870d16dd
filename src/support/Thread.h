// The driver's threads, and what they wait with.
#pragma once

#include <pthread.h>
#include <sched.h>
#include <xmmintrin.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>

namespace cruller {

inline constexpr size_t cacheLineSize = 64;

/// The monotonic clock, in nanoseconds. Profiling and traces are on it too.
inline uint64_t now() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * uint64_t{1'000'000'000} + time.tv_nsec;
}

/// Starts a detached thread that may use all of the process's CPUs, and leaves the process's
/// signals to the application's threads. False if the system has no room for one.
bool startThread(const char* name, std::function<void()> body);

/// A thread that has had no work for so long ends. A process whose own threads have all ended would
/// otherwise stay for good, and deaf to signals.
inline constexpr std::chrono::seconds longestIdleness{2};

/// For short critical sections: it spins for a moment before it sleeps.
class Mutex {
public:
  void lock() { pthread_mutex_lock(&mutex_); }
  void unlock() { pthread_mutex_unlock(&mutex_); }

private:
  pthread_mutex_t mutex_ = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
};

/// A word that threads sleep on. Unlike std::atomic::wait, it has timeouts, wakes a chosen number
/// of threads, and keeps no table of waiters that a fork would leave wrong.
class Futex : public std::atomic<uint32_t> {
public:
  using atomic::atomic;
  using atomic::operator=;

  /// Sleeps if the word holds `expected`, and may return early. A timeout of 0 means none.
  /// False if that has passed.
  bool sleep(uint32_t expected, std::chrono::nanoseconds timeout = {});
  void wake(int count = INT32_MAX);
};

/// Polls for no longer than `grace`, giving way to other threads. Returns whether `done` came true.
template <class Predicate>
bool spinUntil(std::chrono::nanoseconds grace, Predicate done) {
  if (done()) return true;
  const uint64_t deadline = now() + grace.count();
  do {
    for (int i = 0; i < 256; ++i) {
      _mm_pause();
      if (done()) return true;
    }
    sched_yield();
  } while (now() < deadline);
  return false;
}

} // namespace cruller
