// Calls the application's event callbacks, with no lock held.
#pragma once

#include "core/Event.h"

namespace cruller::core {

/// `status` is the one that the event has reached. Where callbacks have nested deeply on this
/// thread, these run on another, and may not have returned yet.
void runCallbacks(Event& event, const Event::Callbacks& due, cl_int status);

/// Whether this thread is inside one.
bool isInCallback();

} // namespace cruller::core
