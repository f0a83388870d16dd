#include "drivers/cpu/Batch.h"

#include "drivers/cpu/Function.h"
#include "support/Arithmetic.h"

namespace cruller::cpu {
namespace {

/// Fewer brief launches than this are over before another thread has come.
constexpr size_t manyBriefLaunches = 32;

const Function& functionOf(const drivers::Launch& launch) {
  return *static_cast<const Function*>(launch.function);
}

uint64_t itemsOf(const drivers::Launch& launch) { return volume(launch.range.globalSize); }

class SmallLaunches final : public Work {
public:
  void run(uint64_t first, uint64_t count) noexcept override {
    try {
      for (const drivers::Launch* launch : std::span(launches).subspan(first, count))
        functionOf(*launch).launch(*launch, 1);
    } catch (...) {
      if (!hasFailed_.exchange(true)) failure = std::current_exception();
    }
  }

  std::vector<const drivers::Launch*> launches;
  std::exception_ptr failure;

private:
  std::atomic<bool> hasFailed_ = false;
};

} // namespace

void launchBatch(std::span<const drivers::Launch> launches, unsigned threads) {
  uint64_t total = 0;
  for (const drivers::Launch& launch : launches) total = saturatingAdd(total, itemsOf(launch));

  SmallLaunches small;
  bool allAreBrief = true;
  for (const drivers::Launch& launch : launches) {
    const bool isOneGroup =
        itemsOf(launch) <= volume(launch.range.localSize.value_or(drivers::Size3{}));
    if (launches.size() == 1 || (!isOneGroup && itemsOf(launch) > total / (2 * threads))) {
      functionOf(launch).launch(launch, threads);
    } else {
      small.launches.push_back(&launch);
      allAreBrief &= launch.function->isBrief(itemsOf(launch));
    }
  }

  const uint64_t count = small.launches.size();
  if (threads == 1 || count <= 1 || (allAreBrief && count < manyBriefLaunches))
    small.run(0, count);
  else
    runInParallel(small, {0, count, static_cast<unsigned>(std::min<uint64_t>(threads, count))});
  if (small.failure) std::rethrow_exception(small.failure);
}

} // namespace cruller::cpu
