#include "support/Log.h"

#include "support/Files.h"
#include "support/Fork.h"
#include "support/Settings.h"

#define SPDLOG_FMT_EXTERNAL
#define SPDLOG_PREVENT_CHILD_FD
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <fcntl.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace cruller::log {
namespace {

constexpr const char* categoryNames[] = {"api",    "build",    "cache", "queue",
                                         "memory", "debugger", "device"};

constexpr spdlog::level::level_enum spdlogLevels[] = {spdlog::level::off,  spdlog::level::critical,
                                                      spdlog::level::err,  spdlog::level::warn,
                                                      spdlog::level::info, spdlog::level::debug};

// Never destroyed: the driver's threads may outlive exit().
spdlog::sinks::sink* sink = nullptr;
std::FILE* destination = nullptr;

std::FILE* openDestination() {
  if (settings().logFile.empty()) return stderr;
  std::string path = ownFileName(settings().logFile);
  if (Descriptor file{open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)})
    return fdopen(file.release(), "a");
  std::fprintf(stderr, "cruller: cannot open the log file %s: %s\n", path.c_str(),
               std::strerror(errno));
  return stderr;
}

} // namespace

void start() {
  if (settings().logLevel == Level::Off || sink) return;
  destination = openDestination();
  sink = new spdlog::sinks::stdout_sink_base<spdlog::details::console_mutex>(destination);
  sink->set_pattern("cruller %H:%M:%S.%f %P/%t %l %n %s:%#: %v");
  for (int level = 1; level <= static_cast<int>(settings().logLevel); ++level)
    detail::masks[level] = settings().logMask;
}

void write(Level level, Category category, std::string_view message, std::source_location where) {
  spdlog::source_loc place(where.file_name(), static_cast<int>(where.line()), "");
  const NoFork noFork;
  sink->log({place, categoryNames[static_cast<int>(category)],
             spdlogLevels[static_cast<int>(level)], message});
}

void announce(Level level, Category category, std::string_view message,
              std::source_location where) {
  bool logged = enabled(level, category);
  if (logged) write(level, category, message, where);
  if (!logged || destination != stderr)
    std::fprintf(stderr, "cruller: %.*s\n", static_cast<int>(message.size()), message.data());
}

} // namespace cruller::log
