#include "core/Callbacks.h"

#include "check/Host.h"

namespace cruller::core {
namespace {

/// A callback that enqueues the next step finds a brief one complete at once, so its callback runs
/// within the first. Such a chain would overflow the stack, and never give the thread back.
constexpr unsigned deepestNesting = 32;

constinit thread_local unsigned nesting = 0;

} // namespace

void runCallbacks(Event& event, const Event::Callbacks& due, cl_int status) {
  if (nesting >= deepestNesting && startThread("cruller-notify", [event = Ref(event), due, status] {
        runCallbacks(*event, due, status);
      }))
    return;

  ++nesting;
  for (const Event::Callback& callback : due) {
    if (callback.status == CL_COMPLETE && check::enabled()) check::observed(&event);
    callback.call(status < 0 ? status : callback.status);
  }
  --nesting;
}

bool isInCallback() { return nesting != 0; }

} // namespace cruller::core
