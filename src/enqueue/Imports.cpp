#include "enqueue/Imports.h"

#include "check/Calls.h"
#include "enqueue/Family.h"
#include "support/Arithmetic.h"
#include "support/Error.h"
#include "support/Log.h"

namespace cruller::enqueue {
namespace {

/// The error boundary of a built-in function: returns a Refusal in place of its result. A kernel
/// often ignores that, so it is told as the failure of an API call is.
template <class Body>
int64_t call(Command* caller, const char* builtin, Body body) noexcept {
  // The constructors and destructors of program-scope objects have no family.
  if (!caller) return InvalidQueue;
  try {
    if constexpr (std::is_void_v<std::invoke_result_t<Body, Family&>>)
      return body(caller->family), 0;
    else
      return body(caller->family);
  } catch (const Error& error) {
    const std::string message =
        fmt::format("{} in {}: {}", builtin, caller->kernel->name, error.what());
    CRULLER_LOG(Error, Queue, "{}", message);
    if (check::enabled()) check::callFailed(builtin, error.code(), message);
    cruller_breakpoint(builtin, error.code(), message.c_str());
    return error.code();
  } catch (const std::bad_alloc&) {
    return OutOfResources;
  }
}

int64_t enqueueKernel(Command* caller, QueueHandle queue, uint32_t waitCount,
                      const uint64_t* waitList, uint32_t wantsEvent, const NdRange& range,
                      size_t block, const std::byte* literal, const uint64_t* localSizes) {
  return call(caller, "enqueue_kernel", [&](Family& family) {
    return family.enqueueKernel(*caller, {queue, waitCount, waitList, wantsEvent != 0}, range,
                                block, literal, localSizes);
  });
}

int64_t enqueueMarker(Command* caller, QueueHandle queue, uint32_t waitCount,
                      const uint64_t* waitList, uint32_t wantsEvent) {
  return call(caller, "enqueue_marker", [&](Family& family) {
    return family.enqueueMarker(*caller, {queue, waitCount, waitList, wantsEvent != 0});
  });
}

QueueHandle defaultQueue(Command* caller) {
  return caller ? caller->family.defaultQueue() : QueueHandle();
}

uint64_t createEvent(Command* caller) {
  const int64_t event = call(caller, "create_user_event", std::mem_fn(&Family::createUserEvent));
  return event < 0 ? Events::none : event;
}

uint32_t isEvent(Command* caller, uint64_t event) {
  return caller && caller->family.isEvent(event);
}

void retainEvent(Command* caller, uint64_t event) {
  call(caller, "retain_event", [&](Family& family) { family.retain(event); });
}

void releaseEvent(Command* caller, uint64_t event) {
  call(caller, "release_event", [&](Family& family) { family.release(event); });
}

void setEventStatus(Command* caller, uint64_t event, cl_int status) {
  call(caller, "set_user_event_status", [&](Family& family) { family.setStatus(event, status); });
}

void captureTimes(Command* caller, uint64_t event, uint64_t* times) {
  call(caller, "capture_event_profiling_info",
       [&](Family& family) { family.captureTimes(event, times); });
}

uint32_t blockGroupSize(Command* caller, size_t block) {
  return caller ? caller->family.function(block).maxWorkGroupSize() : 0;
}

uint32_t blockGroupMultiple(Command* caller, size_t block) {
  return caller ? caller->family.function(block).preferredWorkGroupMultiple() : 0;
}

uint32_t blockSubGroupCount(Command* caller, size_t block, const NdRange& range) {
  const int64_t count = call(caller, "get_kernel_sub_group_count_for_ndrange", [&](Family& family) {
    return divideUp(volume(*family.rangeFor(block, range).localSize),
                    family.kernel(block).subGroupSize);
  });
  return std::max<int64_t>(count, 0);
}

uint32_t blockSubGroupSize(Command* caller, size_t block) {
  return caller ? caller->family.kernel(block).subGroupSize : 0;
}

} // namespace

void* findImport(std::string_view name) {
#define ENQUEUE(import, function)                                                                  \
  if (name == #import) return reinterpret_cast<void*>(&(function));
#include "cruller/Imports.def"
  return nullptr;
}

} // namespace cruller::enqueue
