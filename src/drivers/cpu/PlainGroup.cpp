#include "drivers/cpu/PlainGroup.h"

#include "debug/Debugger.h"
#include "drivers/cpu/FiberStacks.h"
#include "drivers/cpu/Meetings.h"
#include "support/Arithmetic.h"
#include "support/Error.h"
#include "support/Log.h"

#include <boost/context/detail/fcontext.hpp>

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <set>
#include <span>
#include <utility>

// Raw contexts, because destroying a parked boost::context::fiber would unwind through the kernel.
namespace context = boost::context::detail;

#pragma GCC visibility push(default)
extern "C" {

constinit cruller::abi::PlainState cruller_state{};

/// The debugger's scripts keep a breakpoint here.
[[gnu::noinline]] void cruller_switch() { asm volatile("" ::: "memory"); }

/// The outermost frame of each work-item.
void cruller_work_item(context::transfer_t from);
}
#pragma GCC visibility pop

namespace cruller::cpu {
namespace {

using abi::ItemStatus;
using abi::Site;
using abi::WorkItem;

abi::PlainState& state = cruller_state;

/// A work-item that polls lets the others run after this many reads. That is rare enough that
/// kernels which merely count with atomics still run one work-item after the other.
constexpr unsigned pollsPerTurn = 1024;

/// Where the first work-item to end its turn went. All others of the group must do likewise.
struct Arrival {
  const WorkItem* item = nullptr;
  const Site* site = nullptr;
  bool finished = false;
};

struct Fiber {
  context::fcontext_t context;
  std::byte* stackEnd;
  unsigned polls;
  abi::Meeting meeting;
};

struct Scheduler {
  std::vector<WorkItem> items;
  std::vector<Fiber> fibers;
  std::optional<FiberStacks> stacks;
  bool isUnderLldb = false;
  context::fcontext_t home = nullptr;
  Arrival first;
  /// A group is reported on once at most, and so is each pair of places in a process.
  bool diverged = false;
  std::set<std::string> reported;
};

/// Never destroyed: the process may exit while a kernel runs.
Scheduler& scheduler() {
  static auto* instance = new Scheduler;
  return *instance;
}

std::string nameOf(const WorkItem& item) {
  std::string name = "work-item ";
  for (unsigned d = 0; d < state.launch->workDim; ++d)
    name += fmt::format("{}{}", d == 0 ? "" : ",", item.globalId[d]);
  return name;
}

[[gnu::cold]] void reportMissedBarrier(Arrival waiter, Arrival other) {
  if (waiter.finished) std::swap(waiter, other);
  auto placeOf = [](const Arrival& arrival) {
    return fmt::format("{}:{}", arrival.site->file, arrival.site->line);
  };
  auto [low, high] = std::minmax<std::string>({placeOf(waiter), placeOf(other)});
  if (!scheduler().reported.insert(state.kernel->name + low + high).second) return;
  std::string message =
      fmt::format("missed barrier in kernel {}: {} waits at {}, but {} {} at {}",
                  state.kernel->name, nameOf(*waiter.item), placeOf(waiter), nameOf(*other.item),
                  other.finished ? "returned" : "waits at another barrier", placeOf(other));
  log::announce(log::Level::Warning, log::Category::Debugger, message);
  cruller_breakpoint(state.kernel->name, CL_SUCCESS, message.c_str());
}

/// The group goes on after a missed barrier, as it does in the fast form and on most GPUs.
void arrive(const Site* site, bool finished) {
  Scheduler& self = scheduler();
  Arrival arrival{state.running, site, finished};
  if (!self.first.item) {
    self.first = arrival;
  } else if (site != self.first.site && !(finished && self.first.finished) && !self.diverged) {
    self.diverged = true;
    reportMissedBarrier(self.first, arrival);
  }
}

Fiber& fiberOf(const WorkItem& item) { return scheduler().fibers[&item - state.items]; }

void leaveFiber(ItemStatus status) {
  state.running->status = status;
  scheduler().home = context::jump_fcontext(scheduler().home, nullptr).fctx;
}

/// Inlined into the functions that kernels call, so that the frame it sees is theirs.
[[gnu::always_inline]] inline void recordCaller() {
  const auto* frame = static_cast<const uint64_t*>(__builtin_frame_address(0));
  state.running->fp = frame[0];
  state.running->pc = frame[1];
  state.running->sp = reinterpret_cast<uint64_t>(frame + 2);
}

void barrier(const Site* site) {
  recordCaller();
  arrive(site, false);
  leaveFiber(ItemStatus::AtBarrier);
}

/// lldb ends a step over a call when any frame at or above the caller's comes to its return
/// address. Work-items before the one that steps have lower stacks. With a second stop inside each
/// barrier, those after it come to each of the two addresses only once it has gone by, also in a
/// loop.
void leaveBarrier() {
  if (!scheduler().isUnderLldb) return;
  recordCaller();
  leaveFiber(ItemStatus::AtBarrier);
}

void meet() {
  recordCaller();
  leaveFiber(ItemStatus::AtMeeting);
}

/// For the same reason as leaveBarrier.
void leaveMeeting() {
  if (!scheduler().isUnderLldb) return;
  recordCaller();
  state.meeting->kind = abi::Meeting::Kind::Wait;
  leaveFiber(ItemStatus::AtMeeting);
}

void poll() {
  if (++fiberOf(*state.running).polls < pollsPerTurn) return;
  recordCaller();
  leaveFiber(ItemStatus::Polling);
}

void finish(const Site* site) {
  if (site) arrive(site, true);
  leaveFiber(ItemStatus::Finished);
}

bool contains(const abi::Spot& spot, const WorkItem& item) {
  auto admits = [](uint64_t wanted, uint64_t id) {
    return wanted == abi::Spot::any || wanted == id;
  };
  return std::ranges::equal(spot.globalId, item.globalId, admits) &&
         std::ranges::equal(spot.groupId, item.groupId, admits);
}

void tellDebugger(const WorkItem& item) {
  const abi::Focus& focus = *state.kernel->focus;
  uint64_t interest = uint64_t{state.watched == &item} << std::size(focus.spots);
  for (uint64_t i = 0; i < focus.spotCount; ++i)
    interest |= uint64_t{contains(focus.spots[i], item)} << i;
  if (std::exchange(state.interest, interest) != interest) cruller_switch();
}

void startFiber(Fiber& fiber, WorkItem& item) {
  FiberStacks& stacks = *scheduler().stacks;
  fiber = {.stackEnd = stacks.take()};
  WorkItem** owner = reinterpret_cast<WorkItem**>(fiber.stackEnd) - 1;
  *owner = &item;
  fiber.context = context::make_fcontext(owner, stacks.blockSize(), cruller_work_item);
}

/// Runs the work-item until it waits or ends.
void takeTurn(WorkItem& item) {
  Scheduler& self = scheduler();
  Fiber& fiber = fiberOf(item);
  if (item.status == ItemStatus::NotStarted) startFiber(fiber, item);
  // A meeting lets no other sub-group run, so a loop around both still counts as polling.
  if (item.status != ItemStatus::AtMeeting) fiber.polls = 0;

  item.status = ItemStatus::Running;
  state.running = &item;
  state.meeting = &fiber.meeting;
  tellDebugger(item);
  fiber.context = context::jump_fcontext(fiber.context, nullptr).fctx;
  state.running = nullptr;

  if (item.status == ItemStatus::Finished) self.stacks->giveBack(fiber.stackEnd);
}

bool anyIs(std::span<const WorkItem> items, ItemStatus status) {
  return std::ranges::find(items, status, &WorkItem::status) != items.end();
}

/// One that polls may yet come to the earliest meeting.
void holdMeetings(std::span<WorkItem> subGroup) {
  while (anyIs(subGroup, ItemStatus::AtMeeting) && !anyIs(subGroup, ItemStatus::Polling)) {
    abi::Meeting* meetings[mostLanes] = {};
    for (size_t lane = 0; lane < subGroup.size(); ++lane)
      if (subGroup[lane].status == ItemStatus::AtMeeting)
        meetings[lane] = &fiberOf(subGroup[lane]).meeting;
    for (uint32_t left = holdMeeting({meetings, state.kernel->subGroupSize}); left;
         left &= left - 1)
      takeTurn(subGroup[std::countr_zero(left)]);
  }
}

/// Gives a turn to all, or only to those that poll. Each sub-group gets as far as it can before the
/// next starts.
void takeTurns(std::span<WorkItem> items, bool passBarrier) {
  const size_t size = state.kernel->subGroupSize;
  for (size_t first = 0; first < items.size(); first += size) {
    const std::span subGroup = items.subspan(first, std::min(size, items.size() - first));
    for (WorkItem& item : subGroup)
      if (passBarrier ? item.status != ItemStatus::Finished : item.status == ItemStatus::Polling)
        takeTurn(item);
    holdMeetings(subGroup);
  }
}

/// Brings every work-item to its next barrier or to its end. Returns whether any waits.
bool runToBarrier(std::span<WorkItem> items) {
  scheduler().first = {};
  takeTurns(items, true);
  while (anyIs(items, ItemStatus::Polling)) takeTurns(items, false);
  return anyIs(items, ItemStatus::AtBarrier);
}

void layOutItems(const abi::Launch& launch, uint64_t group, std::vector<WorkItem>& items) {
  WorkItem item{};
  uint64_t origin[3];
  for (unsigned d = 0; d < 3; ++d) {
    item.groupId[d] = group % launch.groupCount[d];
    group /= launch.groupCount[d];
    uint64_t start = item.groupId[d] * launch.localSize[d];
    state.localSize[d] = std::min(launch.localSize[d], launch.globalSize[d] - start);
    origin[d] = launch.globalOffset[d] + start;
  }
  items.clear();
  auto& [x, y, z] = item.localId;
  for (z = 0; z < state.localSize[2]; ++z)
    for (y = 0; y < state.localSize[1]; ++y)
      for (x = 0; x < state.localSize[0]; ++x) {
        for (unsigned d = 0; d < 3; ++d) item.globalId[d] = origin[d] + item.localId[d];
        items.push_back(item);
      }
}

} // namespace

PlainGroups::PlainGroups(const abi::PlainKernel& kernel, const abi::Launch& launch,
                         std::byte* localMemory)
    : kernel_(kernel) {
  Scheduler& self = scheduler();
  const size_t items = volume(launch.localSize);
  if (!self.stacks || !self.stacks->suffices(items, kernel.stackSize))
    self.stacks.emplace(items, kernel.stackSize);
  self.isUnderLldb = debug::detectDebugger() == debug::Debugger::Lldb;
  state.launch = &launch;
  state.localMemory = localMemory;
  state.stackMask = self.stacks->blockSize() - 1;
  state.thread = gettid();
  // Each kernel numbers its own spots.
  if (kernel.focus->spotCount != 0) state.interest = ~uint64_t{0};
  state.barrier = barrier;
  state.leaveBarrier = leaveBarrier;
  state.poll = poll;
  state.finish = finish;
  state.meet = meet;
  state.leaveMeeting = leaveMeeting;
}

PlainGroups::~PlainGroups() {
  state.kernel = nullptr;
  if (!scheduler().stacks->areSmall()) scheduler().stacks.reset();
}

void PlainGroups::run(uint64_t group) {
  Scheduler& self = scheduler();
  layOutItems(*state.launch, group, self.items);
  self.fibers.resize(self.items.size());
  self.stacks->reset();
  self.diverged = false;
  state.items = self.items.data();
  state.watched = nullptr;
  state.kernel = &kernel_;
  while (runToBarrier(self.items)) {
  }
  state.kernel = nullptr;
}

} // namespace cruller::cpu

void cruller_work_item(context::transfer_t from) {
  // Backtraces end here.
  asm volatile(".cfi_undefined rip");
  cruller::cpu::scheduler().home = from.fctx;
  cruller_state.kernel->entry(&cruller_state);
  __builtin_trap();
}
