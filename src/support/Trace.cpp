#include "support/Trace.h"

#include "support/Files.h"
#include "support/Settings.h"
#include "support/Thread.h"

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace cruller::trace {
namespace {

std::string jsonString(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string microseconds(uint64_t nanoseconds) {
  return fmt::format("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000);
}

void append(std::string_view text) {
  static std::atomic_flag warned;
  if (write(detail::file, text.data(), text.size()) != std::ssize(text) && !warned.test_and_set())
    log::announce(log::Level::Warning, log::Category::Api,
                  "the trace is incomplete: a write failed");
}

void emit(char phase, Track track, std::string_view fields) {
  append(fmt::format(R"({{"ph":"{}","pid":{},"tid":{},{}}},)"
                     "\n",
                     phase, getpid(), track, fields));
}

void label(const char* what, Track track, std::string_view name) {
  emit('M', track, fmt::format(R"("name":"{}","args":{{"name":{}}})", what, jsonString(name)));
}

} // namespace

void start() {
  if (settings().traceFile.empty() || enabled()) return;
  const std::string path = ownFileName(settings().traceFile);
  detail::file =
      Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)).release();
  if (!enabled())
    return log::announce(
        log::Level::Warning, log::Category::Api,
        fmt::format("cannot open the trace file {}: {}", path, std::strerror(errno)));
  flock(detail::file, LOCK_EX);
  if (lseek(detail::file, 0, SEEK_END) <= 0) append("[\n");
  flock(detail::file, LOCK_UN);
  label("process_name", threadTrack(), program_invocation_short_name);
}

Track threadTrack() { return gettid(); }

Track newTrack(std::string_view name) {
  // Above all thread ids.
  static std::atomic<Track> next = 1 << 22;
  const Track track = next++;
  label("thread_name", track, name);
  return track;
}

void record(const Slice& slice, Details details) {
  std::string arguments;
  for (const auto& [key, value] : details)
    arguments += fmt::format(R"({}"{}":{})", arguments.empty() ? "" : ",", key, jsonString(value));
  emit('X', slice.track,
       fmt::format(R"("cat":"{}","name":{},"ts":{},"dur":{},"args":{{{}}})", slice.category,
                   jsonString(slice.name), microseconds(slice.start),
                   microseconds(slice.end - slice.start), arguments));
}

void link(Moment from, Moment to) {
  static std::atomic<uint64_t> count;
  const std::string common =
      fmt::format(R"("cat":"flow","name":"before","id":{})", uint64_t(getpid()) << 30 | ++count);
  emit('s', from.track, fmt::format(R"({},"ts":{})", common, microseconds(from.time)));
  emit('f', to.track, fmt::format(R"({},"ts":{},"bp":"e")", common, microseconds(to.time)));
}

Scope::Scope(const char* category, const char* name)
    : category_(category), name_(name), start_(enabled() ? now() : 0) {}

Scope::~Scope() {
  if (enabled()) record({category_, name_, start_, now()});
}

} // namespace cruller::trace
