// The threads that share the work of one launch or one large transfer.
#pragma once

#include <cstdint>

namespace cruller::cpu {

/// Work made of numbered pieces that may run in any order, on any thread.
class Work {
public:
  /// Called on each thread before its first piece. A helper for which this throws stays out.
  virtual void prepare() {}
  virtual void run(uint64_t first, uint64_t count) noexcept = 0;

protected:
  ~Work() = default;
};

/// How many threads may share one piece of work, the caller's included.
unsigned poolSize();

struct Share {
  uint64_t first = 0;
  uint64_t count = 0;
  unsigned threads = 1;
  /// No fewer pieces than this are worth fetching at a time.
  uint64_t grain = 1;
};

/// Runs the pieces on the calling thread, which has been prepared, and on as many helpers as come
/// in time. Returns when all are done, with the nanoseconds that one thread alone would have
/// taken, to judge by the caller's part.
uint64_t runInParallel(Work& work, const Share& share);

} // namespace cruller::cpu
