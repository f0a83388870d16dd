// The timeline that CRULLER_TRACE_FILE asks for, in the Trace Event Format that Perfetto opens.
//
// Each event is one line, appended as it ends. So a crash loses nothing, and several processes can
// share a file. The format allows its array to be left open.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace cruller::trace {

/// Applies the setting. Until a program calls this, nothing is traced.
void start();

namespace detail {
inline int file = -1;
} // namespace detail

inline bool enabled() { return detail::file >= 0; }

/// A row of the timeline.
using Track = uint32_t;

Track threadTrack();
/// A row that belongs to no thread.
Track newTrack(std::string_view name);

/// On the monotonic clock, in nanoseconds.
struct Moment {
  Track track = 0;
  uint64_t time = 0;
};

struct Slice {
  const char* category;
  std::string_view name;
  uint64_t start;
  uint64_t end;
  Track track = threadTrack();
};

using Details = std::initializer_list<std::pair<const char*, std::string>>;

void record(const Slice& slice, Details details = {});

/// An arrow from the slice around one moment to the slice around another.
void link(Moment from, Moment to);

/// Records its own lifetime on this thread's track, if there is a trace.
class Scope {
public:
  Scope(const char* category, const char* name);
  ~Scope();

private:
  const char* category_;
  const char* name_;
  uint64_t start_;
};

} // namespace cruller::trace
