#include "core/Queue.h"

#include "check/Host.h"
#include "core/Command.h"
#include "support/Error.h"

namespace cruller::core {

Queue::Queue(Context& context, Device& device, cl_command_queue_properties properties,
             std::vector<cl_queue_properties> list, cl_uint size)
    : context_(context), device_(device), properties_(properties), list_(std::move(list)),
      stream_(device.driver().createStream()), asynchronous_(stream_->isAsynchronous()) {
  static std::atomic<uint32_t> onDevices = 0;
  if (isOnDevice()) forKernels_ = {size, ++onDevices};
  if (trace::enabled())
    track_ = trace::newTrack(
        fmt::format("{} queue {}", device.capabilities().kind, static_cast<void*>(handle())));
}

Queue::~Queue() {
  if (check::enabled()) check::destroyed(this);
}

void Queue::requireOnHost() const {
  require(!isOnDevice(), CL_INVALID_COMMAND_QUEUE,
          "the queue is on the device, where only kernels can use it");
}

void Queue::throwKeptFailure() {
  if (failure_.load(std::memory_order_relaxed) == CL_SUCCESS) return;
  cl_int status = failure_.exchange(CL_SUCCESS);
  require(status == CL_SUCCESS, CL_OUT_OF_RESOURCES, "a command of this queue failed with {}",
          errorName(status));
}

} // namespace cruller::core
