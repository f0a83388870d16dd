#include "tools/cruller-cc/Limits.h"

#include <llvm/Support/ErrorHandling.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <new>
#include <pthread.h>
#include <string>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace cruller::compiler {
namespace {

/// Clang's parser and LLVM recurse over expressions, and generated kernels nest deeply.
constexpr rlim_t stackBytes = rlim_t{100} << 20;

// Composed beforehand: the handlers cannot allocate.
std::string timeMessage, memoryMessage;

[[noreturn]] void stop(const std::string& message) {
  [[maybe_unused]] ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(EXIT_FAILURE);
}

void setLimit(int resource, rlim_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(value, limit.rlim_max);
  setrlimit(resource, &limit);
}

} // namespace

void limitResources(uint64_t seconds, uint64_t mebibytes) {
  timeMessage = "error: the build passed its limit of " + std::to_string(seconds) +
                " s of processor time (CRULLER_BUILD_SECONDS)\n";
  memoryMessage = "error: the build ran out of memory; its limit is " + std::to_string(mebibytes) +
                  " MiB (CRULLER_BUILD_MEMORY)\n";
  std::signal(SIGXCPU, [](int) { stop(timeMessage); });
  std::set_new_handler([] { stop(memoryMessage); });
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { stop(memoryMessage); });

  // In a process group of its own, nothing else would end it with the application.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setLimit(RLIMIT_CPU, seconds);
  setLimit(RLIMIT_DATA, std::min(mebibytes, RLIM_INFINITY >> 20) << 20);
  setLimit(RLIMIT_STACK, stackBytes);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackBytes);
  pthread_setattr_default_np(&attributes);
  // A core file would land in the application's directory.
  setLimit(RLIMIT_CORE, 0);
}

} // namespace cruller::compiler
