#include "support/Fork.h"

#include <pthread.h>

#include <ctime>

namespace cruller {
namespace {

pthread_rwlock_t gate = PTHREAD_RWLOCK_INITIALIZER;
constinit thread_local bool hasClosedGate = false;

/// Not for good: a fork from a library's constructor holds up the dlopen that it would wait for.
void closeGate() {
  timespec deadline{};
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += 2;
  hasClosedGate = pthread_rwlock_timedwrlock(&gate, &deadline) == 0;
}

void openGate() {
  if (hasClosedGate) pthread_rwlock_unlock(&gate);
}

/// The first handler to be registered is the last to run, and so has its turn after the
/// scheduler's, under whose lock a NoFork may be made.
[[gnu::constructor]] void watchForks() {
  pthread_atfork(closeGate, openGate, [] { pthread_rwlock_init(&gate, nullptr); });
}

} // namespace

NoFork::NoFork() { pthread_rwlock_rdlock(&gate); }

NoFork::~NoFork() { pthread_rwlock_unlock(&gate); }

} // namespace cruller
