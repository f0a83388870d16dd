#include "builder/CompilerProcess.h"

#include "binary/Encoding.h"
#include "support/Files.h"
#include "support/Log.h"
#include "support/Machine.h"
#include "support/Settings.h"

#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

namespace cruller::builder {
namespace {

/// Each holds a copy of the program, and all share one limit of memory.
constexpr unsigned mostThreads = 8;

/// Files and not pipes: writing to the pipe of a dead child would raise SIGPIPE in the application.
struct Streams {
  Descriptor input, output, errors;
};

/// The child inherits nothing that the application chose: no environment, descriptor, signal
/// disposition or process group. Returns an errno value.
int spawn(pid_t& child, const Streams& streams) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, streams.input.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, streams.output.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, streams.errors.get(), STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);

  sigset_t none, all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);

  std::string words[] = {
      compilerPath(), "--serve",
      fmt::format("--threads={}", std::min(processLimits().processors, mostThreads)),
      fmt::format("--max-seconds={}", settings().buildSeconds),
      fmt::format("--max-mebibytes={}", settings().buildMebibytes)};
  char* arguments[std::size(words) + 1] = {};
  std::ranges::transform(words, arguments, [](std::string& word) { return word.data(); });
  // A heap that grows in large steps of huge pages spares a small build a third of its page faults.
  char tunables[] = "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216:"
                    "glibc.malloc.mmap_threshold=33554432:glibc.malloc.tcache_count=2000";
  char* environment[] = {tunables, nullptr};
  int error = posix_spawn(&child, arguments[0], &actions, &attributes, arguments, environment);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

/// Empty where the application ignores SIGCHLD or reaps every child itself. It has ended even so.
std::optional<int> waitFor(pid_t child) {
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) != child) return std::nullopt;
  return status;
}

std::string describeEnd(std::optional<int> status, std::string errors) {
  if (status && WIFSIGNALED(*status))
    return fmt::format("{}error: the compiler crashed: signal {} ({})\n", errors, WTERMSIG(*status),
                       strsignal(WTERMSIG(*status)));
  return errors.empty() ? "error: the compiler ended without a result\n" : errors;
}

} // namespace

std::filesystem::path compilerPath() { return installPrefix() / "bin" / "cruller-cc"; }

std::string stampOf(const std::filesystem::path& program) {
  struct stat status{};
  stat(program.c_str(), &status);
  return fmt::format("{} {}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

binary::CompileResult runCompiler(std::string_view encodedRequest) {
  Streams streams{memoryFile("cruller-request", encodedRequest), memoryFile("cruller-result"),
                  memoryFile("cruller-errors")};
  pid_t child = 0;
  if (int error = spawn(child, streams))
    return {.log = fmt::format("error: cannot start {}: {}\n", compilerPath().string(),
                               std::generic_category().message(error))};
  CRULLER_LOG(Info, Build, "started the compiler as process {}", child);

  std::optional<int> status = waitFor(child);
  if (auto result = binary::decode<binary::CompileResult>(readFile(streams.output).value_or("")))
    return std::move(*result);
  return {.log = describeEnd(status, readFile(streams.errors).value_or(""))};
}

} // namespace cruller::builder
