// The thread that has work posts it on a board and starts on it at once: it never waits for a
// helper to arrive. Each thread draws on a part of the range of its own, which keeps it with the
// same data from launch to launch, and then on the parts of the others.
#include "drivers/cpu/Pool.h"

#include "support/Machine.h"
#include "support/Settings.h"
#include "support/Thread.h"

#include <boost/container/small_vector.hpp>

#include <bit>

namespace cruller::cpu {
namespace {

using namespace std::chrono_literals;

/// How long a thread looks for more work before it sleeps. Waking it costs about as much.
constexpr auto grace = 150us;

constexpr unsigned mostThreads = 1024;

class Job {
public:
  Job(Work& work, const Share& share) : work_(work), grain_(share.grain), parts_(share.threads) {
    uint64_t next = share.first;
    for (unsigned i = 0; i < share.threads; ++i) {
      parts_[i].next = next;
      next += share.count / share.threads + (i < share.count % share.threads);
      parts_[i].end = next;
    }
  }

  Work& work() const { return work_; }
  unsigned seats() const { return parts_.size(); }
  /// Seat 0 is that of the thread that posted the job.
  unsigned takeSeat() { return taken_.fetch_add(1, std::memory_order_relaxed); }

  /// Returns when no piece is left to fetch, with the number that it ran.
  uint64_t drain(unsigned home) {
    uint64_t total = 0;
    for (unsigned i = 0; i < seats(); ++i) total += drain(parts_[(home + i) % seats()]);
    return total;
  }

private:
  /// Two cache lines long, so that no two counters share one wherever the array starts.
  struct Part {
    uint64_t next;
    uint64_t end;
    std::byte padding[2 * cacheLineSize - 16];
  };

  /// Batches shrink towards the end of a part, so that uneven pieces leave no thread far behind.
  uint64_t drain(Part& part) {
    std::atomic_ref next(part.next);
    uint64_t total = 0;
    for (uint64_t first = next.load(std::memory_order_relaxed); first < part.end;) {
      uint64_t left = part.end - first;
      uint64_t count = std::min(left, std::max(grain_, left / 8));
      if (!next.compare_exchange_weak(first, first + count, std::memory_order_relaxed)) continue;
      work_.run(first, count);
      total += count;
      first += count;
    }
    return total;
  }

  Work& work_;
  const uint64_t grain_;
  std::atomic<unsigned> taken_ = 1;
  boost::container::small_vector<Part, 16> parts_;
};

class Pool {
public:
  uint64_t run(Work& work, const Share& share) {
    Job job(work, share);
    int index = share.threads > 1 ? reserveSlot() : -1;
    if (index < 0) return lead(job, share.count);

    Slot& slot = slots_[index];
    slot.job = &job;
    open_.fetch_or(bit(index));
    summon(job.seats() - 1);
    const uint64_t time = lead(job, share.count);
    close(index);
    awaitVisitors(slot);
    reserved_.fetch_and(~bit(index), std::memory_order_release);
    return time;
  }

private:
  /// A place on the board. It outlives its job, so that a late helper can find out that it is late.
  struct alignas(cacheLineSize) Slot {
    Job* job = nullptr;
    /// The helpers that are at this slot, and the `awaited` flag.
    Futex visitors = 0;
  };
  static constexpr uint32_t awaited = 1U << 31;

  static uint64_t bit(int index) { return uint64_t{1} << index; }

  static uint64_t lead(Job& job, uint64_t pieces) {
    const uint64_t start = now();
    const uint64_t ran = std::max<uint64_t>(job.drain(0), 1);
    return static_cast<__uint128_t>(now() - start) * pieces / ran;
  }

  int reserveSlot() {
    uint64_t reserved = reserved_.load(std::memory_order_relaxed);
    while (~reserved != 0) {
      int index = std::countr_one(reserved);
      if (reserved_.compare_exchange_weak(reserved, reserved | bit(index))) return index;
    }
    return -1;
  }

  void close(int index) {
    if (open_.load() & bit(index)) open_.fetch_and(~bit(index));
  }

  static void awaitVisitors(Slot& slot) {
    if (spinUntil(grace, [&] { return slot.visitors.load() == 0; })) return;
    for (uint32_t seen; (seen = slot.visitors.fetch_or(awaited) | awaited) != awaited;)
      slot.visitors.sleep(seen);
    slot.visitors.fetch_and(~awaited);
  }

  /// Rouses at most two helpers. Each does the same as it sits down, so that on a large machine no
  /// one thread pays for waking all.
  void summon(unsigned emptySeats) {
    unsigned sleeping = sleeping_.load();
    unsigned started = started_.load();
    unsigned wanted = std::min(emptySeats, 2U);
    if (sleeping != 0) {
      bell_.fetch_add(1);
      bell_.wake(static_cast<int>(wanted));
    }
    for (; sleeping < wanted && started + 1 < poolSize(); ++sleeping) {
      if (!started_.compare_exchange_strong(started, started + 1)) continue;
      ++started;
      if (!startThread("cruller-pool", [this] { help(); })) return;
    }
  }

  void help() {
    unsigned home = 1;
    while (homes_[home].exchange(true)) home = home % (poolSize() - 1) + 1;
    for (bool isWanted = true; isWanted;) {
      if (uint64_t open = open_.load()) {
        // Helpers start their search at different slots, and so spread over the jobs.
        int turn = static_cast<int>(home % 64);
        visit((std::countr_zero(std::rotr(open, turn)) + turn) % 64, home);
      } else if (!spinUntil(grace, [&] { return open_.load(std::memory_order_relaxed) != 0; })) {
        uint32_t rung = bell_.load();
        sleeping_.fetch_add(1);
        if (open_.load() == 0) isWanted = bell_.sleep(rung, longestIdleness);
        sleeping_.fetch_sub(1);
      }
    }
    homes_[home] = false;
    started_.fetch_sub(1);
  }

  void visit(int index, unsigned home) {
    Slot& slot = slots_[index];
    slot.visitors.fetch_add(1);
    if (open_.load() & bit(index)) {
      Job& job = *slot.job;
      unsigned seat = job.takeSeat();
      if (seat + 1 < job.seats())
        summon(job.seats() - seat - 1);
      else
        close(index);
      if (seat < job.seats() && prepare(job.work())) {
        job.drain(job.seats() == poolSize() ? home : seat);
        close(index);
      }
    }
    if (slot.visitors.fetch_sub(1) == awaited + 1) slot.visitors.wake();
  }

  static bool prepare(Work& work) {
    try {
      work.prepare();
      return true;
    } catch (const std::exception&) {
      return false;
    }
  }

  /// Sets of slots: those that helpers may join, and those in use.
  alignas(cacheLineSize) std::atomic<uint64_t> open_ = 0;
  alignas(cacheLineSize) std::atomic<uint64_t> reserved_ = 0;

  alignas(cacheLineSize) Futex bell_ = 0;
  std::atomic<unsigned> sleeping_ = 0;
  std::atomic<unsigned> started_ = 0;

  Slot slots_[64];
  /// Whether a helper has this part of a range as its own.
  std::atomic<bool> homes_[mostThreads] = {};
};

constinit Pool pool;

} // namespace

unsigned poolSize() {
  static const unsigned size = [] {
    // The child of a fork has none of the helpers, and starts its own.
    pthread_atfork(nullptr, nullptr, [] { std::construct_at(&pool); });
    unsigned wanted = settings().threads;
    return std::min(wanted != 0 ? wanted : processLimits().processors, mostThreads);
  }();
  return size;
}

uint64_t runInParallel(Work& work, const Share& share) { return pool.run(work, share); }

} // namespace cruller::cpu
