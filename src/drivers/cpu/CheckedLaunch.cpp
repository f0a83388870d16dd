#include "drivers/cpu/CheckedLaunch.h"

#include "check/Worker.h"
#include "drivers/cpu/FiberStacks.h"
#include "drivers/cpu/Meetings.h"
#include "drivers/cpu/Pool.h"
#include "support/Arithmetic.h"

#include <boost/context/detail/fcontext.hpp>

namespace context = boost::context::detail;

namespace cruller::cpu {
namespace {

/// Stacks start at so many different places in a page, or all would share a few cache sets.
constexpr size_t staggers = 32, stagger = 128;

/// A fiber runs one work-item after another until one has to wait.
class GroupRunner final : public check::Worker {
public:
  explicit GroupRunner(check::Launch& launch) : Worker(launch) {
    // They are kept, since each costs a system call.
    thread_local std::shared_ptr<FiberStacks> kept;
    const size_t frameBytes = launch.kernel.stackSize + staggers * stagger;
    if (!kept || !kept->suffices(launch.groupSize, frameBytes))
      kept = std::make_shared<FiberStacks>(launch.groupSize, frameBytes);
    stacks_ = kept;
    waiting_.reserve(launch.groupSize);
  }

  void run(uint64_t group) {
    unstarted_ = beginGroup(group);
    stacks_->reset();
    while (!unstarted_.empty()) {
      std::byte* top = stacks_->take() - waiting_.size() % staggers * stagger;
      Fiber fiber{context::make_fcontext(top, stacks_->blockSize(), start)};
      resume(fiber);
      if (fiber.reason) waiting_.push_back(fiber);
    }
    while (!waiting_.empty()) {
      if (anyWaits(waiting_, Wait::Meeting)) holdAllMeetings();
      const Wait ending = anyWaits(waiting_, Wait::Poll) ? Wait::Poll : Wait::Barrier;
      if (ending == Wait::Barrier) passBarrier();
      for (Fiber& fiber : waiting_)
        if (fiber.reason == ending) resume(fiber);
      std::erase_if(waiting_, [](const Fiber& fiber) { return !fiber.reason; });
    }
  }

private:
  struct Fiber {
    context::fcontext_t context;
    check::Item* item = nullptr;
    /// None once it has finished.
    std::optional<Wait> reason;
  };

  static bool anyWaits(std::span<const Fiber> fibers, Wait reason) {
    return std::ranges::find(fibers, reason, &Fiber::reason) != fibers.end();
  }

  void resume(Fiber& fiber) {
    running_ = &fiber;
    fiber.reason.reset();
    fiber.context = context::jump_fcontext(fiber.context, this).fctx;
  }

  void wait(check::Item& item, Wait reason) override {
    running_->item = &item;
    running_->reason = reason;
    home_ = context::jump_fcontext(home_, nullptr).fctx;
  }

  void holdAllMeetings() {
    for (auto first = waiting_.begin(), last = first; first != waiting_.end(); first = last) {
      last = std::find_if(first, waiting_.end(), [&](const Fiber& fiber) {
        return fiber.item->subGroup.first != first->item->subGroup.first;
      });
      holdMeetings({first, last});
    }
  }

  /// One that polls may yet come to the earliest meeting.
  void holdMeetings(std::span<Fiber> subGroup) {
    while (anyWaits(subGroup, Wait::Meeting) && !anyWaits(subGroup, Wait::Poll)) {
      abi::Meeting* meetings[mostLanes] = {};
      for (const Fiber& fiber : subGroup)
        if (fiber.reason == Wait::Meeting) meetings[fiber.item->lane] = fiber.item->meeting;
      const uint32_t met = holdMeeting({meetings, launch.kernel.subGroupSize});
      for (Fiber& fiber : subGroup) {
        fiber.item->met = met;
        if (met >> fiber.item->lane & 1) resume(fiber);
      }
    }
  }

  static void start(context::transfer_t from) {
    // Backtraces end here.
    asm volatile(".cfi_undefined rip");
    auto& self = *static_cast<GroupRunner*>(from.data);
    self.home_ = from.fctx;
    while (!self.unstarted_.empty()) {
      check::Item& item = self.unstarted_.front();
      self.unstarted_ = self.unstarted_.subspan(1);
      self.launch.kernel.entry(&item);
      self.arrive(item, returned, 0);
    }
    context::jump_fcontext(self.home_, nullptr);
  }

  std::shared_ptr<FiberStacks> stacks_;
  std::span<check::Item> unstarted_;
  std::vector<Fiber> waiting_;
  Fiber* running_ = nullptr;
  context::fcontext_t home_ = nullptr;
};

/// Each piece of the work is a turn at taking groups. They are taken in their order, so one that
/// waits for an earlier one does not wait for ever.
class Groups final : public Work {
public:
  explicit Groups(check::Launch& launch) : launch_(launch) {}

  void run(uint64_t /*first*/, uint64_t /*count*/) noexcept override {
    const uint64_t end = volume(launch_.record.groupCount);
    if (next_ >= end) return;
    const unsigned ownMode = _mm_getcsr();
    _mm_setcsr(floatingPointMode_);
    std::unique_ptr<GroupRunner> runner;
    try {
      runner = std::make_unique<GroupRunner>(launch_);
      for (uint64_t group = next_++; group < end; group = next_++) runner->run(group);
    } catch (const std::bad_alloc&) {
      ranOutOfMemory = true;
    }
    _mm_setcsr(ownMode);
    std::scoped_lock lock(mutex_);
    runner.reset();
  }

  std::atomic<bool> ranOutOfMemory = false;

private:
  check::Launch& launch_;
  const unsigned floatingPointMode_ = _mm_getcsr();
  std::atomic<uint64_t> next_ = 0;
  std::mutex mutex_;
};

} // namespace

void runChecked(const abi::checked::Kernel& kernel, const binary::KernelInfo& info,
                const abi::Launch& launch, unsigned threads) {
  std::vector<uint32_t> offsets;
  for (const binary::ArgumentInfo& argument : info.arguments) offsets.push_back(argument.offset);
  check::Launch checked(kernel, info.name, launch, offsets, info.role == binary::KernelRole::Block);

  // Each stack takes two of the 65,530 mappings that Linux allows a process by default.
  constexpr uint64_t mostStacks = 16384;
  const uint64_t most = kernel.hasBarriers ? mostStacks / checked.groupSize : threads;
  threads = std::min<uint64_t>({threads, most, volume(launch.groupCount)});
  Groups groups(checked);
  if (threads == 1)
    groups.run(0, 1);
  else
    runInParallel(groups, {0, threads, threads});
  if (groups.ranOutOfMemory) throw std::bad_alloc();
}

} // namespace cruller::cpu
