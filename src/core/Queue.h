#pragma once

#include "core/Event.h"
#include "enqueue/Limits.h"
#include "support/Trace.h"

namespace cruller::core {

class Queue final : public Object<_cl_command_queue> {
public:
  /// `list` is the property list as the application gave it, with its terminator; or empty. Only
  /// a queue on the device has a size.
  Queue(Context& context, Device& device, cl_command_queue_properties properties,
        std::vector<cl_queue_properties> list, cl_uint size = 0);
  ~Queue() override;

  Context& context() const { return *context_; }
  Device& device() const { return device_; }
  drivers::Stream& stream() const { return *stream_; }
  cl_command_queue_properties properties() const { return properties_; }
  std::span<const cl_queue_properties> propertyList() const { return list_; }

  bool isInOrder() const { return !(properties_ & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE); }
  bool isProfiled() const { return properties_ & CL_QUEUE_PROFILING_ENABLE; }
  /// Kernels enqueue to it, and the host cannot.
  bool isOnDevice() const { return properties_ & CL_QUEUE_ON_DEVICE; }
  /// Its queue_t.
  enqueue::QueueHandle forKernels() const { return forKernels_; }
  bool isAsynchronous() const { return asynchronous_; }
  /// Its row of the timeline, if there is one.
  trace::Track track() const { return track_; }

  /// Throws CL_INVALID_COMMAND_QUEUE for a queue on the device.
  void requireOnHost() const;

  /// A command that fails as it runs may have no event to say so. The queue keeps its error until
  /// the next call that waits, which then fails.
  void keepFailure(cl_int status) { failure_ = status; }
  void throwKeptFailure();

private:
  friend class Command;
  friend class Scheduler;

  Ref<Context> context_;
  Device& device_;
  const cl_command_queue_properties properties_;
  const std::vector<cl_queue_properties> list_;
  enqueue::QueueHandle forKernels_;
  const std::unique_ptr<drivers::Stream> stream_;
  const bool asynchronous_;
  trace::Track track_ = 0;
  /// Held while a command is issued to an asynchronous stream.
  std::mutex issuing_;
  std::atomic<cl_int> failure_ = CL_SUCCESS;

  // Under the scheduler's lock.
  /// The commands that have not settled, oldest first.
  LinkedList<Command, Queue> pending_;
  /// The newest of those that is a barrier.
  Command* barrier_ = nullptr;
  /// Whether there are none. It may be read without the lock.
  std::atomic<bool> idle_ = true;
};

} // namespace cruller::core
