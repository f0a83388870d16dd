// Each context has at most one default queue on each of its devices.
#pragma once

#include "core/Queue.h"

namespace cruller::core::defaultQueues {

/// Returns the default queue that there is, or else makes `queue` that.
Ref<Queue> findOrAdopt(Queue& queue);
void replace(Queue& queue);
/// A queue is the default one only while the application holds it.
void dropIfReleased(cl_command_queue handle);

struct Found {
  cl_command_queue forHost = nullptr;
  enqueue::QueueHandle forKernels;
};

/// That for the context and the device of this queue.
Found find(const Queue& sibling);

} // namespace cruller::core::defaultQueues
