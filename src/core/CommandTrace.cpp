#include "core/CommandTrace.h"

#include "support/Error.h"

namespace cruller::core {

CommandTrace::CommandTrace(std::span<Event* const> waitList) {
  for (Event* event : waitList)
    if (Command* command = event->command()) awaited_.emplace_back(command);
}

void CommandTrace::record(const Command& command, cl_int outcome) {
  // The slices of one track must not overlap, as the commands of an out-of-order queue may.
  const Queue& queue = command.queue();
  track_ = queue.isInOrder() || queue.isAsynchronous() ? queue.track() : trace::threadTrack();

  const Command::Times& times = command.times();
  trace::record({command.launchesKernel() ? "kernel" : "command", command.name(), times.started,
                 times.ended, track_},
                {{"command", std::to_string(command.number())},
                 {"size", command.describeSize()},
                 {"result", errorName(outcome)}});
  trace::link({enqueuer_, times.queued}, {track_, times.started});
  for (const Ref<Command>& earlier : std::exchange(awaited_, {}))
    trace::link({earlier->trace()->track_, earlier->times().started}, {track_, times.started});
}

} // namespace cruller::core
