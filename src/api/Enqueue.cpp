#include "api/Enqueue.h"

#include "check/Host.h"
#include "core/Scheduler.h"

namespace cruller::api {
namespace {

Events gather(std::span<const cl_event> handles, const core::Context* context, cl_int invalid) {
  Events events;
  for (cl_event handle : handles) {
    core::Event& event = get(handle, invalid);
    if (!context) context = &event.context();
    events.push_back(&get(handle, *context));
  }
  return events;
}

} // namespace

void submit(const Ref<core::Command>& command, WaitList waitList, cl_event* event, bool blocking) {
  const Events events =
      gather(list(waitList.count, waitList.events, "event_wait_list", CL_INVALID_EVENT_WAIT_LIST),
             &command->context(), CL_INVALID_EVENT_WAIT_LIST);
  if (event) command->observe();
  core::scheduler().submit(*command, {events.data(), events.size()}, blocking);
  if (blocking) {
    if (check::enabled()) check::observed(static_cast<core::Event*>(command.get()));
    command->queue().throwKeptFailure();
    require(command->status() == CL_COMPLETE, command->status(),
            "the command did not run, as an event in its wait list failed");
  }
  if (event) *event = publish(command);
}

Events eventsOf(WaitList events, const core::Context* context) {
  require(events.count != 0, CL_INVALID_VALUE, "num_events is 0");
  return gather(list(events.count, events.events, "event_list"), context, CL_INVALID_EVENT);
}

} // namespace cruller::api
