#include "support/Thread.h"

#include "support/Log.h"
#include "support/Machine.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <system_error>
#include <thread>

namespace cruller {
namespace {

/// A new thread inherits its creator's mask, so no signal can slip in before it could set its own.
class BlockedSignals {
public:
  BlockedSignals() {
    sigset_t blocked;
    sigfillset(&blocked);
    // Faults must reach the application's handlers, and profilers must see all threads.
    for (int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF})
      sigdelset(&blocked, signal);
    pthread_sigmask(SIG_SETMASK, &blocked, &saved_);
  }
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &saved_, nullptr); }

private:
  sigset_t saved_;
};

} // namespace

bool startThread(const char* name, std::function<void()> body) {
  try {
    BlockedSignals blocked;
    std::thread thread([name, body = std::move(body)] {
      pthread_setname_np(pthread_self(), name);
      body();
    });
    // The creator may have been pinned to one of them.
    const CpuSet& cpus = processCpus();
    pthread_setaffinity_np(thread.native_handle(), sizeof cpus, cpus.data());
    thread.detach();
    return true;
  } catch (const std::exception& error) {
    CRULLER_LOG(Warning, Device, "cannot start the thread {}: {}", name, error.what());
    return false;
  }
}

bool Futex::sleep(uint32_t expected, std::chrono::nanoseconds timeout) {
  timespec relative{timeout.count() / 1'000'000'000, timeout.count() % 1'000'000'000};
  const timespec* limit = timeout.count() ? &relative : nullptr;
  return syscall(SYS_futex, this, FUTEX_WAIT_PRIVATE, expected, limit) == 0 || errno != ETIMEDOUT;
}

void Futex::wake(int count) { syscall(SYS_futex, this, FUTEX_WAKE_PRIVATE, count); }

} // namespace cruller
