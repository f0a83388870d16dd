#include "drivers/cpu/PlainLaunch.h"

#include "drivers/cpu/PlainGroup.h"
#include "support/Error.h"
#include "support/Thread.h"

#include <xmmintrin.h>

#include <algorithm>
#include <future>
#include <span>
#include <utility>

namespace cruller::cpu {
namespace {

/// The one thread on which work-items run, so that it is the same in the debugger at every stop.
class KernelThread {
public:
  static KernelThread& get() {
    // Never destroyed: the process may exit while a kernel runs.
    static KernelThread* const instance = [] {
      // The child of a fork has neither the thread nor those that hold the locks.
      pthread_atfork(nullptr, nullptr, [] { std::construct_at(&get()); });
      return new KernelThread;
    }();
    return *instance;
  }

  /// Returns when the job is done, and throws what it threw.
  void run(std::packaged_task<void()> job) {
    const std::scoped_lock turn(turn_);
    std::future<void> done = job.get_future();
    hand(std::move(job));
    done.get();
  }

private:
  void hand(std::packaged_task<void()> job) {
    const std::scoped_lock lock(mutex_);
    isServing_ = isServing_ || startThread("cruller-kernel", [this] { serve(); });
    require(isServing_, CL_OUT_OF_RESOURCES,
            "cannot start the thread on which kernels are debugged");
    job_ = std::move(job);
    ready_.notify_one();
  }

  void serve() {
    std::unique_lock lock(mutex_);
    while (ready_.wait_for(lock, longestIdleness, [&] { return job_.valid(); })) {
      std::packaged_task<void()> job = std::exchange(job_, {});
      lock.unlock();
      job();
      lock.lock();
    }
    isServing_ = false;
  }

  std::mutex turn_;
  std::mutex mutex_;
  std::condition_variable ready_;
  std::packaged_task<void()> job_;
  bool isServing_ = false;
};

/// The first group from `from` on that holds a work-item of the spot. Past the last if none does.
uint64_t nextGroupOf(const abi::Spot& spot, const abi::Launch& launch, uint64_t from) {
  constexpr uint64_t any = abi::Spot::any, none = UINT64_MAX;
  uint64_t wanted[3];
  for (unsigned d = 0; d < 3; ++d) {
    wanted[d] = spot.groupId[d];
    if (spot.globalId[d] != any) {
      uint64_t id = spot.globalId[d] - launch.globalOffset[d];
      if (id >= launch.globalSize[d]) return none;
      wanted[d] = id / launch.localSize[d];
    }
    if (wanted[d] != any && wanted[d] >= launch.groupCount[d]) return none;
  }
  // As on an odometer: turn the lowest wheel that is wrong up to its value, and look again.
  const uint64_t strides[] = {1, launch.groupCount[0], launch.groupCount[0] * launch.groupCount[1]};
  for (unsigned d = 0; d < 3;) {
    uint64_t count = launch.groupCount[d], id = from / strides[d] % count;
    if (wanted[d] == any || wanted[d] == id) {
      ++d;
    } else {
      from += (wanted[d] + count - id) % count * strides[d] - from % strides[d];
      d = 0;
    }
  }
  return from;
}

/// The first group of [from, end) that is in focus, or `end`.
uint64_t nextInFocus(const abi::Focus& focus, const abi::Launch& launch, uint64_t from,
                     uint64_t end) {
  if (!focus.narrowed) return from;
  for (const abi::Spot& spot : std::span(focus.spots, focus.spotCount))
    end = std::min(end, nextGroupOf(spot, launch, from));
  return end;
}

} // namespace

void runPlain(const abi::PlainKernel& kernel, const abi::Launch& launch, size_t localBytes,
              const FastRunner& runFast) {
  struct alignas(abi::memoryAlignment) Block {
    std::byte bytes[abi::memoryAlignment];
  };
  // A small overrun is the kind of bug that people come to find. It must not break the heap.
  constexpr size_t margin = 4096 / sizeof(Block);
  std::vector<Block> local(margin + localBytes / sizeof(Block) + 1 + margin);

  const uint64_t end = launch.groupCount[0] * launch.groupCount[1] * launch.groupCount[2];
  const unsigned floatingPointMode = _mm_getcsr();
  uint64_t group = 0;
  // The user may move the focus at any stop, so it is read again after each group.
  auto next = [&] { return nextInFocus(*kernel.focus, launch, group, end); };
  auto runGroupsInFocus = [&] {
    _mm_setcsr(floatingPointMode);
    PlainGroups groups(kernel, launch, local[margin].bytes);
    do groups.run(group++);
    while (group < end && next() == group);
  };

  while (group < end) {
    if (uint64_t first = next(); first > group) {
      runFast(group, first - group);
      group = first;
    } else {
      KernelThread::get().run(std::packaged_task<void()>(runGroupsInFocus));
    }
  }
}

} // namespace cruller::cpu
