#pragma once

#include "core/Command.h"
#include "support/Trace.h"

namespace cruller::core {

/// A command's slice of the timeline, with arrows from the call that enqueued it and from the
/// commands in its wait list. It exists only while there is a trace.
class CommandTrace {
public:
  explicit CommandTrace(std::span<Event* const> waitList);

  /// On the thread that has finished the command, while it still has its name.
  void record(const Command& command, cl_int outcome);

private:
  const trace::Track enqueuer_ = trace::threadTrack();
  std::vector<Ref<Command>> awaited_;
  trace::Track track_ = 0;
};

} // namespace cruller::core
