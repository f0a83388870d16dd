#include "enqueue/Events.h"

#include "enqueue/Command.h"
#include "support/Error.h"
#include "support/Thread.h"

#include <utility>

namespace cruller::enqueue {

Event& Events::create() {
  if (unused_.empty()) {
    // One is the host's.
    require(events_.size() <= maxEvents, EventAllocationFailure,
            "{} events are in use, which is CL_DEVICE_MAX_ON_DEVICE_EVENTS", maxEvents);
    return events_.emplace_back(Event{.index = static_cast<uint32_t>(events_.size())});
  }
  Event& event = *unused_.back();
  unused_.pop_back();
  return event = {.generation = (event.generation + 1) & INT32_MAX, .index = event.index};
}

int64_t Events::handleOf(const Event& event) {
  return int64_t{event.generation} << 32 | (event.index + 1);
}

Event* Events::find(uint64_t handle) {
  const uint32_t index = static_cast<uint32_t>(handle) - 1;
  if (index >= events_.size()) return nullptr;
  Event& event = events_[index];
  return event.references != 0 && event.generation == handle >> 32 ? &event : nullptr;
}

void Events::release(Event& event) {
  --event.references;
  recycleIfUnused(event);
}

void Events::close(Event& first, cl_int outcome, std::vector<Command*>& ready) {
  for (Event* event = &first; event; event = event->parent) {
    if (event->outcome == CL_COMPLETE) event->outcome = outcome;
    if (--event->open != 0) return;
    outcome = event->outcome;
    event->completed = now();
    if (event->capture) writeTimes(*event);
    for (Command* command : std::exchange(event->waiting, {}))
      if (command->meet(outcome)) ready.push_back(command);
    recycleIfUnused(*event);
  }
}

void Events::writeTimes(const Event& event) {
  event.capture[0] = event.ended - event.started;
  event.capture[1] = event.completed - event.started;
}

void Events::recycleIfUnused(Event& event) {
  if (event.references == 0 && event.isComplete()) unused_.push_back(&event);
}

} // namespace cruller::enqueue
