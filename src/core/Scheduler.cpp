#include "core/Scheduler.h"

#include "check/Host.h"
#include "core/Callbacks.h"
#include "core/CommandCheck.h"
#include "core/CommandTrace.h"
#include "support/Log.h"

namespace cruller::core {
namespace {

using namespace std::chrono_literals;

/// How long a waiting thread polls before it sleeps.
constexpr auto grace = 20us;

/// Releases a held lock for a scope.
template <class Lock>
class Unlocked {
public:
  explicit Unlocked(Lock& lock) : lock_(lock) { lock_.unlock(); }
  ~Unlocked() { lock_.lock(); }

private:
  Lock& lock_;
};

} // namespace

Scheduler& scheduler() {
  // Never destroyed: the runners may outlive exit().
  [[clang::no_destroy]] static Scheduler instance;
  return instance;
}

Scheduler::Scheduler() {
  pthread_atfork([] { scheduler().mutex_.lock(); }, [] { scheduler().mutex_.unlock(); },
                 [] { scheduler().forgetOtherThreads(); });
}

void Scheduler::submit(Command& command, std::span<Event* const> waitList, bool blocking) {
  if (trace::enabled()) command.trace_ = std::make_unique<CommandTrace>(waitList);
  const bool brief = command.isBrief();
  Queue& queue = command.queue();
  Lock lock(mutex_);
  gatherDependencies(command, waitList);
  if (check::enabled()) [[unlikely]]
    checkSubmission(command, waitList);
  CRULLER_LOG(Info, Queue, "command {} ({} {}) enters {}, and waits for {} events",
              commandCount_ + 1, command.name(), command.describeSize(),
              static_cast<void*>(queue.handle()), command.dependencies_.size());
  if (queue.context().debugger() != debug::Debugger::None) [[unlikely]]
    command.listForDebugger(commandCount_ + 1);

  // Nothing fails from here on.
  command.ref();
  command.number_ = ++commandCount_;
  queue.pending_.push_back(command);
  queue.idle_.store(false, std::memory_order_relaxed);
  if (command.type() == CL_COMMAND_BARRIER) queue.barrier_ = &command;
  for (Dependency& dependency : command.dependencies_)
    dependency.event->dependants_.push_back(dependency);
  command.unmet_ = command.dependencies_.size();

  if (command.unmet_ != 0) {
    if (blocking) wait(lock, command);
  } else {
    command.times_.submitted = command.times_.queued;
    if (brief || blocking) {
      start(lock, command);
      if (blocking && !command.isDone()) wait(lock, command);
    } else {
      command.stage_ = Command::Stage::Ready;
      command.status_.store(CL_SUBMITTED, std::memory_order_relaxed);
      ready_.push_back(command);
    }
  }
  attend(lock);
}

void Scheduler::gatherDependencies(Command& command, std::span<Event* const> waitList) {
  auto add = [&](Event& event, bool listed) {
    if (listed && event.status() < 0)
      command.outcome_ = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    if (event.isDone()) return;
    if (Command* earlier = event.command();
        earlier && earlier->queue_ != command.queue_ && command.isOrderedByStream(*earlier))
      command.followed_.emplace_back(earlier);
    Dependency dependency{.event = event, .command = &command, .listed = listed};
    if (!isMet(dependency)) command.dependencies_.push_back(std::move(dependency));
  };

  command.hasWaitList_ = !waitList.empty();
  Queue& queue = command.queue();
  if (queue.isInOrder()) {
    if (!queue.pending_.empty()) add(queue.pending_.back(), false);
  } else if (command.waitsForAll()) {
    for (auto earlier = queue.pending_.rbegin(); earlier != queue.pending_.rend(); ++earlier) {
      add(*earlier, false);
      if (earlier->waitsForAll()) break;
    }
  } else if (queue.barrier_) {
    add(*queue.barrier_, false);
  }
  for (Event* event : waitList) add(*event, true);
}

/// An asynchronous stream keeps commands in order, so there it is enough to be issued.
bool Scheduler::isMet(const Dependency& dependency) {
  if (dependency.event->isDone()) return true;
  const Command* earlier = dependency.event->command();
  return earlier && earlier->stage_ == Command::Stage::Issued && earlier->outcome_ == CL_COMPLETE &&
         dependency.command->isOrderedByStream(*earlier);
}

void Scheduler::releaseDependants(Event& event) {
  event.dependants_.remove_and_dispose_if(isMet, [&](Dependency* dependency) {
    Command& command = *dependency->command;
    if (dependency->listed && event.status() < 0)
      command.outcome_ = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    if (--command.unmet_ != 0) return;
    if (command.timed_) command.times_.submitted = now();
    command.stage_ = Command::Stage::Ready;
    command.status_.store(CL_SUBMITTED, std::memory_order_relaxed);
    ready_.push_back(command);
    urgent_ = true;
  });
}

void Scheduler::startReady(Lock& lock, Command& command) {
  ready_.erase(ready_.iterator_to(command));
  attend(lock);
  // The scheduler's reference may be the last, and the context's destructor calls the application.
  Ref<Command> last = command;
  start(lock, command);
  Unlocked unlocked(lock);
  last = nullptr;
}

/// The caller holds a reference to the command, and attends to those that it leaves ready.
void Scheduler::start(Lock& lock, Command& command) {
  command.stage_ = Command::Stage::Running;
  started_.push_back(command);
  if (command.outcome_ == CL_COMPLETE) {
    // In a stream it may still be waiting for others, and nothing tells when it starts.
    const cl_int status = command.isPipelined() ? CL_SUBMITTED : CL_RUNNING;
    command.status_.store(status, std::memory_order_relaxed);
    if (!command.callbacks_.empty()) callBack(lock, command, status);
  }

  lock.unlock();
  const bool finished = command.execute();
  lock.lock();

  if (finished) {
    conclude(lock, command, command.outcome_);
  } else {
    command.stage_ = Command::Stage::Issued;
    releaseDependants(command);
  }
}

void Scheduler::complete(Command& command) {
  Ref<Command> last = command;
  Lock lock(mutex_);
  conclude(lock, command, command.outcome_);
  attend(lock);
}

bool Scheduler::setUserStatus(Event& event, cl_int status) {
  Ref<Event> last = event;
  Lock lock(mutex_);
  if (event.isDone()) return false;
  if (check::enabled()) check::completed(&event);
  conclude(lock, event, status);
  attend(lock);
  return true;
}

void Scheduler::conclude(Lock& lock, Event& event, cl_int status) {
  event.status_.store(status, std::memory_order_release);
  releaseDependants(event);
  if (!event.callbacks_.empty()) callBack(lock, event, status);
  if (Command* command = event.command()) retire(*command);
  if (event.settlement_.exchange(Event::Settled) == Event::Awaited) event.settlement_.wake();
}

void Scheduler::retire(Command& command) {
  Queue& queue = command.queue();
  started_.erase(started_.iterator_to(command));
  queue.pending_.erase(queue.pending_.iterator_to(command));
  queue.idle_.store(queue.pending_.empty(), std::memory_order_release);
  if (queue.barrier_ == &command) queue.barrier_ = nullptr;
  command.unref();
}

/// Calls those of the event's callbacks that `status` makes due, earlier stages first.
void Scheduler::callBack(Lock& lock, Event& event, cl_int status) {
  attend(lock);
  Event::Callbacks due;
  for (cl_int stage = CL_SUBMITTED; stage >= std::max(status, CL_COMPLETE); --stage) {
    for (auto next = event.callbacks_.begin(); next != event.callbacks_.end();)
      if (auto callback = next++; callback->status == stage)
        due.splice(due.end(), event.callbacks_, callback);
  }
  if (due.empty()) return;
  Unlocked unlocked(lock);
  runCallbacks(event, due, status);
}

void Scheduler::addCallback(Event& event, Event::Callback callback) {
  Event::Callbacks added{std::move(callback)};
  Lock lock(mutex_);
  const cl_int status = event.status();
  if (status > added.front().status) return event.callbacks_.splice(event.callbacks_.end(), added);
  lock.unlock();
  runCallbacks(event, added, status);
}

void Scheduler::flush() {
  Lock lock(mutex_);
  urgent_ = true;
  attend(lock);
}

void Scheduler::finish(Queue& queue) {
  if (queue.idle_.load(std::memory_order_acquire)) return;
  Lock lock(mutex_);
  if (queue.pending_.empty()) return;
  const uint64_t last = queue.pending_.back().number();
  auto isWanted = [&](Command& command) { return command.number() > last || !isSettled(command); };

  // In an in-order queue, the first wait is for all of them.
  for (Ref<Command> next = queue.pending_.back(); next && next->number() <= last;) {
    wait(lock, *next);
    auto found = std::ranges::find_if(queue.pending_, isWanted);
    next = found == queue.pending_.end() ? nullptr : &*found;
  }
  attend(lock);
}

void Scheduler::wait(Event& event) {
  if (isSettled(event)) return;
  Lock lock(mutex_);
  wait(lock, event);
  attend(lock);
}

/// Runs only what the target needs: any other command might take longer than the caller would have
/// had to wait, or be waiting for the caller.
void Scheduler::wait(Lock& lock, Event& target) {
  // Each waits for the next. All are of the target's context, which dropping one cannot destroy.
  boost::container::small_vector<Ref<Event>, 8> path{Ref(target)};
  while (!path.empty()) {
    Command* command = path.back()->command();
    if (path.back()->isDone()) {
      path.pop_back();
    } else if (!command || command->stage_ == Command::Stage::Running) {
      break; // Whoever completes it sees to what follows.
    } else if (command->stage_ == Command::Stage::Blocked) {
      path.emplace_back(blockerOf(*command));
    } else if (command->stage_ == Command::Stage::Ready) {
      startReady(lock, *command);
    } else {
      attend(lock);
      Unlocked unlocked(lock);
      command->queue().stream().await(*command);
      sleepUntilSettled(*command);
    }
  }
  if (isSettled(target)) return;
  urgent_ = true;
  attend(lock);
  Unlocked unlocked(lock);
  sleepUntilSettled(target);
}

/// Some event that a blocked command is waiting for.
Event* Scheduler::blockerOf(Command& command) {
  Queue& queue = command.queue();
  if (queue.isInOrder() && !queue.isAsynchronous()) {
    // This spares the walk along a long queue.
    Command& head = *std::ranges::find_if_not(queue.pending_, &Command::isDone);
    if (&head != &command) return &head;
  }
  auto& dependencies = command.dependencies_;
  while (isMet(dependencies.back())) dependencies.pop_back();
  return dependencies.back().event.get();
}

/// A callback that waits must not wait for itself to return.
bool Scheduler::isSettled(const Event& event) {
  return event.settlement_.load(std::memory_order_acquire) == Event::Settled ||
         (event.isDone() && isInCallback());
}

void Scheduler::sleepUntilSettled(Event& event) {
  if (spinUntil(grace, [&] { return isSettled(event); })) return;
  uint32_t unsettled = Event::Unsettled;
  event.settlement_.compare_exchange_strong(unsettled, Event::Awaited);
  while (!isSettled(event)) event.settlement_.sleep(Event::Awaited);
}

} // namespace cruller::core
