// The scheduler's own threads.
#include "core/Scheduler.h"
#include "support/Machine.h"

namespace cruller::core {
namespace {

using namespace std::chrono_literals;

/// The watcher looks less and less often while the application runs its own commands.
constexpr std::chrono::nanoseconds shortestDoze = 100us;
constexpr std::chrono::nanoseconds longestDoze = 1600us;
/// It parks after so many looks with nothing enqueued between them.
constexpr int quietLooks = 4;

/// A few even on a small machine, as a runner may be held up in a callback or a debugger.
unsigned mostRunners() { return std::max(4U, processLimits().processors); }

} // namespace

/// Makes sure that the ready commands will run. While a watcher dozes, and nothing is urgent, this
/// costs no system call.
void Scheduler::attend(Lock& lock) {
  if (ready_.empty()) {
    urgent_ = false;
  } else if (watcher_ == Watcher::Dozing && urgent_) {
    watcher_ = Watcher::Summoned;
    ++watcherBell_;
    watcherBell_.wake();
  } else if (watcher_ == Watcher::None && parked_ != 0) {
    watcher_ = Watcher::Summoned;
    --parked_;
    ++parkingBell_;
    parkingBell_.wake(1);
  } else if (watcher_ == Watcher::None && runners_ < mostRunners()) {
    if (startThread("cruller-queue", [this] { serve(); })) {
      watcher_ = Watcher::Summoned;
      ++runners_;
    } else if (runners_ == 0) {
      // With no thread to be had, the caller stands in.
      ++runners_;
      while (!ready_.empty()) startReady(lock, ready_.front());
      --runners_;
    }
  }
}

/// A runner begins as the watcher that was summoned.
void Scheduler::serve() {
  Lock lock(mutex_);
  for (;;) {
    watch(lock);
    const bool busy = !ready_.empty();
    while (!ready_.empty()) {
      startReady(lock, ready_.front());
      if (!urgent_) break;
    }
    if (busy && watcher_ == Watcher::None) continue;
    attend(lock);
    if (!park(lock)) break;
  }
  --runners_;
}

/// False if no summons has come for long. The bell counts them, and one runner answers each.
bool Scheduler::park(Lock& lock) {
  ++parked_;
  for (bool isPatient = true; isPatient && parkingBell_ == 0;) {
    lock.unlock();
    isPatient = parkingBell_.sleep(0, longestIdleness);
    lock.lock();
  }
  if (parkingBell_ == 0) {
    --parked_;
    return false;
  }
  --parkingBell_;
  return true;
}

/// Returns when there is a command to run, or when the application has been quiet for long.
void Scheduler::watch(Lock& lock) {
  auto doze = shortestDoze;
  uint64_t seen = 0;
  for (int quiet = 0; ready_.empty() ? quiet < quietLooks : !urgent_;) {
    if (!ready_.empty() && ready_.front().number() <= seen) {
      urgent_ = true;
      break;
    }
    quiet = seen == commandCount_ ? quiet + 1 : 0;
    seen = commandCount_;

    watcher_ = Watcher::Dozing;
    const uint32_t rung = watcherBell_;
    lock.unlock();
    watcherBell_.sleep(rung, doze);
    lock.lock();
    doze = std::min(2 * doze, longestDoze);
  }
  watcher_ = Watcher::None;
}

/// In the child of a fork, what other threads were running will never end. It fails, without the
/// callbacks that belong to the parent, so that the child can wait for it and go on.
void Scheduler::forgetOtherThreads() {
  Lock lock(mutex_, std::adopt_lock);
  runners_ = parked_ = 0;
  parkingBell_ = 0;
  watcher_ = Watcher::None;
  while (!started_.empty()) {
    Command& command = started_.front();
    command.ref(); // For good: its thread may have left it half dismantled.
    command.callbacks_.clear();
    if (!command.isDone()) command.queue().keepFailure(CL_OUT_OF_RESOURCES);
    conclude(lock, command, command.isDone() ? command.status() : CL_OUT_OF_RESOURCES);
  }
}

} // namespace cruller::core
