#pragma once

#include "drivers/Device.h"
#include "enqueue/Limits.h"

#include <boost/container/small_vector.hpp>
#include <boost/intrusive/list.hpp>

namespace cruller::enqueue {

class Family;
struct Event;

/// A queue, as one family has filled it.
struct Queue {
  QueueHandle handle;
  uint64_t used = 0;
};

/// A launch or a marker. A kernel knows its own as abi::Launch::enqueuer.
struct Command : boost::intrusive::list_base_hook<> {
  explicit Command(Family& family) : family(family) {}

  /// One event of its wait list has completed. Returns whether that was the last.
  bool meet(cl_int status) {
    if (outcome == CL_COMPLETE) outcome = status;
    return --unmet == 0;
  }

  Family& family;
  /// Its own, or else its nearest ancestor's.
  Event* event = nullptr;
  bool ownsEvent = false;
  uint64_t unmet = 1;
  /// An error if it is not to run.
  cl_int outcome = CL_COMPLETE;
  Queue* queue = nullptr;
  uint64_t size = commandSize;

  /// Null for a marker.
  const binary::KernelInfo* kernel = nullptr;
  drivers::Range range;
  boost::container::small_vector<std::byte, 96> arguments;
  size_t localMemorySize = 0;
  bool hidesOverlaps = false;
};

} // namespace cruller::enqueue
