#include "api/Enqueue.h"
#include "api/Info.h"
#include "check/Host.h"
#include "core/Scheduler.h"

using namespace cruller;
using core::Event;
using core::scheduler;

cl_event clCreateUserEvent(cl_context context, cl_int* errorCode) {
  return api::create(errorCode, [&] {
    auto event = makeRef<core::UserEvent>(api::get(context));
    if (check::enabled()) check::userEventCreated(static_cast<Event*>(event.get()));
    return event;
  });
}

cl_int clSetUserEventStatus(cl_event handle, cl_int status) {
  return api::call([&] {
    Event& event = api::get(handle);
    require(!event.command(), CL_INVALID_EVENT, "event is not a user event");
    require(status <= CL_COMPLETE, CL_INVALID_VALUE,
            "execution_status is {}, which is neither CL_COMPLETE nor negative", status);
    require(scheduler().setUserStatus(event, status), CL_INVALID_OPERATION,
            "the event's status has been set before");
  });
}

cl_int clRetainEvent(cl_event event) { return api::retain(event); }

cl_int clReleaseEvent(cl_event event) { return api::release(event); }

cl_int clWaitForEvents(cl_uint count, const cl_event* handles) {
  // A callback may release the application's last references meanwhile, also to the context.
  boost::container::small_vector<Ref<Event>, 8> events;
  return api::call([&] {
    for (Event* event : api::eventsOf({count, handles}, nullptr)) events.emplace_back(event);
    for (const Ref<Event>& event : events) {
      scheduler().wait(*event);
      if (check::enabled()) check::observed(event.get());
    }
    for (size_t i = 0; i < events.size(); ++i) {
      if (cl_int status = events[i]->status(); status != CL_COMPLETE)
        fail(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "event_list[{}] failed with {}", i,
             errorName(status));
    }
  });
}

cl_int clSetEventCallback(cl_event handle, cl_int status,
                          void(CL_CALLBACK* notify)(cl_event, cl_int, void*), void* userData) {
  return api::call([&] {
    Ref event = api::get(handle);
    require(notify, CL_INVALID_VALUE, "pfn_notify is NULL");
    require(status == CL_SUBMITTED || status == CL_RUNNING || status == CL_COMPLETE,
            CL_INVALID_VALUE, "command_exec_callback_type {} is not a status to call back at",
            status);
    scheduler().addCallback(
        *event, {status, [=](cl_int reached) noexcept { notify(handle, reached, userData); }});
  });
}

cl_int clGetEventInfo(cl_event handle, cl_event_info name, size_t capacity, void* value,
                      size_t* size) {
  return api::call([&] {
    Event& event = api::get(handle);
    api::InfoWriter out(capacity, value, size);
    switch (name) {
    case CL_EVENT_COMMAND_QUEUE:
      return out.write<cl_command_queue>(event.command() ? event.command()->queue().handle()
                                                         : nullptr);
    case CL_EVENT_CONTEXT: return out.write<cl_context>(event.context().handle());
    case CL_EVENT_COMMAND_TYPE: return out.write<cl_command_type>(event.type());
    case CL_EVENT_REFERENCE_COUNT: return out.write<cl_uint>(event.referenceCount());
    case CL_EVENT_COMMAND_EXECUTION_STATUS: {
      // An application that polls is not going to wait.
      if (event.status() > CL_RUNNING) scheduler().flush();
      const cl_int status = event.status();
      if (check::enabled() && status == CL_COMPLETE) check::observed(&event);
      return out.write<cl_int>(status);
    }
    default: out.unknown(name);
    }
  });
}

cl_int clGetEventProfilingInfo(cl_event handle, cl_profiling_info name, size_t capacity,
                               void* value, size_t* size) {
  return api::call([&] {
    const core::Command* command = api::get(handle).command();
    require(command && command->queue().isProfiled(), CL_PROFILING_INFO_NOT_AVAILABLE,
            "the event is not from a queue with CL_QUEUE_PROFILING_ENABLE");
    require(command->status() == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE,
            "the command is not complete");
    api::InfoWriter out(capacity, value, size);
    switch (name) {
    case CL_PROFILING_COMMAND_QUEUED: return out.write<cl_ulong>(command->times().queued);
    case CL_PROFILING_COMMAND_SUBMIT: return out.write<cl_ulong>(command->times().submitted);
    case CL_PROFILING_COMMAND_START: return out.write<cl_ulong>(command->times().started);
    case CL_PROFILING_COMMAND_END:
      if (uint64_t ended = command->times().ownWorkEnded) return out.write<cl_ulong>(ended);
      [[fallthrough]];
    case CL_PROFILING_COMMAND_COMPLETE: return out.write<cl_ulong>(command->times().ended);
    default: out.unknown(name);
    }
  });
}
