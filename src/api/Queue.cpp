#include "api/Enqueue.h"
#include "api/Info.h"
#include "api/Properties.h"
#include "check/Host.h"
#include "core/DefaultQueues.h"
#include "core/Scheduler.h"

using namespace cruller;
using core::Marker;
using core::Queue;

namespace {

constexpr cl_command_queue_properties hostProperties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

void requireOnly(cl_command_queue_properties known, cl_command_queue_properties bits) {
  require(!(bits & ~known), CL_INVALID_VALUE, "properties has the unknown bits {:#x}",
          bits & ~known);
}

void requireDeviceQueues(const core::Device& device, cl_int lacking) {
  require(device.capabilities().has("__opencl_c_device_enqueue"), lacking,
          "the device has no queues of its own");
}

/// Returns the size of a queue on the device.
cl_uint checkPlace(const core::Device& device, cl_command_queue_properties bits,
                   std::optional<cl_queue_properties> size) {
  requireOnly(hostProperties | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, bits);
  if (!(bits & CL_QUEUE_ON_DEVICE)) {
    require(!size && !(bits & CL_QUEUE_ON_DEVICE_DEFAULT), CL_INVALID_VALUE,
            "CL_QUEUE_SIZE and CL_QUEUE_ON_DEVICE_DEFAULT need CL_QUEUE_ON_DEVICE");
    return 0;
  }
  require(bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_INVALID_VALUE,
          "CL_QUEUE_ON_DEVICE needs CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE");
  requireDeviceQueues(device, CL_INVALID_QUEUE_PROPERTIES);
  require(size <= enqueue::maxQueueSize, CL_INVALID_VALUE,
          "CL_QUEUE_SIZE is more than CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, {}",
          enqueue::maxQueueSize);
  return size > 0 ? *size : enqueue::preferredQueueSize;
}

} // namespace

cl_command_queue clCreateCommandQueueWithProperties(cl_context contextHandle,
                                                    cl_device_id deviceHandle,
                                                    const cl_queue_properties* properties,
                                                    cl_int* errorCode) {
  return api::create(errorCode, [&] {
    core::Context& context = api::get(contextHandle);
    core::Device& device = api::get(deviceHandle, context);
    cl_command_queue_properties bits = 0;
    std::optional<cl_queue_properties> size;
    auto list = api::readProperties(properties, CL_INVALID_VALUE, [&](auto name, auto value) {
      if (name == CL_QUEUE_PROPERTIES) bits = value;
      if (name == CL_QUEUE_SIZE) size = value;
      return name == CL_QUEUE_PROPERTIES || name == CL_QUEUE_SIZE;
    });
    auto queue =
        makeRef<Queue>(context, device, bits, std::move(list), checkPlace(device, bits, size));
    return bits & CL_QUEUE_ON_DEVICE_DEFAULT ? core::defaultQueues::findOrAdopt(*queue) : queue;
  });
}

cl_command_queue clCreateCommandQueue(cl_context contextHandle, cl_device_id deviceHandle,
                                      cl_command_queue_properties bits, cl_int* errorCode) {
  return api::create(errorCode, [&] {
    core::Context& context = api::get(contextHandle);
    core::Device& device = api::get(deviceHandle, context);
    requireOnly(hostProperties, bits);
    return makeRef<Queue>(context, device, bits, std::vector<cl_queue_properties>());
  });
}

cl_int clSetDefaultDeviceCommandQueue(cl_context contextHandle, cl_device_id deviceHandle,
                                      cl_command_queue queueHandle) {
  return api::call([&] {
    const core::Context& context = api::get(contextHandle);
    const core::Device& device = api::get(deviceHandle, context);
    requireDeviceQueues(device, CL_INVALID_OPERATION);
    Queue& queue = api::get(queueHandle);
    require(queue.isOnDevice() && &queue.context() == &context && &queue.device() == &device,
            CL_INVALID_COMMAND_QUEUE, "command_queue is not on this device, in this context");
    core::defaultQueues::replace(queue);
  });
}

cl_int clRetainCommandQueue(cl_command_queue queue) { return api::retain(queue); }

cl_int clReleaseCommandQueue(cl_command_queue handle) {
  core::scheduler().flush();
  const cl_int code = api::release(handle);
  core::defaultQueues::dropIfReleased(handle);
  return code;
}

cl_int clGetCommandQueueInfo(cl_command_queue handle, cl_command_queue_info name, size_t capacity,
                             void* value, size_t* size) {
  return api::call([&] {
    const Queue& queue = api::get(handle);
    api::InfoWriter out(capacity, value, size);
    switch (name) {
    case CL_QUEUE_CONTEXT: return out.write<cl_context>(queue.context().handle());
    case CL_QUEUE_DEVICE: return out.write<cl_device_id>(queue.device().handle());
    case CL_QUEUE_REFERENCE_COUNT: return out.write<cl_uint>(queue.referenceCount());
    case CL_QUEUE_PROPERTIES: return out.write<cl_command_queue_properties>(queue.properties());
    case CL_QUEUE_PROPERTIES_ARRAY: return out.writeList<cl_queue_properties>(queue.propertyList());
    case CL_QUEUE_DEVICE_DEFAULT:
      return out.write<cl_command_queue>(core::defaultQueues::find(queue).forHost);
    case CL_QUEUE_SIZE:
      require(queue.isOnDevice(), CL_INVALID_COMMAND_QUEUE, "only a queue on a device has a size");
      return out.write<cl_uint>(queue.forKernels().size);
    default: out.unknown(name);
    }
  });
}

cl_int clFlush(cl_command_queue queue) {
  return api::call([&] {
    api::get(queue).requireOnHost();
    api::get(queue).stream().flush();
    core::scheduler().flush();
  });
}

cl_int clFinish(cl_command_queue handle) {
  return api::call([&] {
    Queue& queue = api::get(handle);
    queue.requireOnHost();
    core::scheduler().finish(queue);
    if (check::enabled()) check::finished(&queue);
    queue.throwKeptFailure();
  });
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint waitCount,
                                   const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    api::submit(makeRef<Marker>(api::get(queue), CL_COMMAND_MARKER), {waitCount, waitList}, event);
  });
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint waitCount,
                                    const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    api::submit(makeRef<Marker>(api::get(queue), CL_COMMAND_BARRIER), {waitCount, waitList}, event);
  });
}

cl_int clEnqueueMarker(cl_command_queue handle, cl_event* event) {
  return api::call([&] {
    Queue& queue = api::get(handle);
    require(event, CL_INVALID_VALUE, "event is NULL");
    api::submit(makeRef<Marker>(queue, CL_COMMAND_MARKER), {}, event);
  });
}

cl_int clEnqueueBarrier(cl_command_queue queue) {
  return api::call(
      [&] { api::submit(makeRef<Marker>(api::get(queue), CL_COMMAND_BARRIER), {}, nullptr); });
}

cl_int clEnqueueWaitForEvents(cl_command_queue handle, cl_uint count, const cl_event* events) {
  return api::call([&] {
    Queue& queue = api::get(handle);
    api::eventsOf({count, events}, &queue.context()); // This call has error codes of its own.
    api::submit(makeRef<Marker>(queue, CL_COMMAND_BARRIER), {count, events}, nullptr);
  });
}
