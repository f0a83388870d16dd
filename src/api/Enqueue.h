// What the clEnqueue* functions share.
#pragma once

#include "api/Call.h"
#include "core/Command.h"

namespace cruller::api {

using Events = boost::container::small_vector<core::Event*, 8>;

struct WaitList {
  cl_uint count = 0;
  const cl_event* events = nullptr;
};

/// Checks the wait list, and enqueues the command. Gives the application its event, if it asks.
void submit(const Ref<core::Command>& command, WaitList waitList, cl_event* event,
            bool blocking = false);

/// A list of at least one event, all of one context: of `context`, if that is given.
Events eventsOf(WaitList list, const core::Context* context);

} // namespace cruller::api
