#include "api/Enqueue.h"
#include "api/Info.h"
#include "api/Properties.h"
#include "check/Host.h"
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

/// Throws for a queue on a device: with one code if the request is sound, and another if not.
void requireHostQueue(cl_command_queue_properties bits, bool hasSize) {
  requireOnly(hostProperties | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, bits);
  if (bits & CL_QUEUE_ON_DEVICE) {
    require(bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_INVALID_VALUE,
            "CL_QUEUE_ON_DEVICE needs CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE");
    fail(CL_INVALID_QUEUE_PROPERTIES, "the device has no queues of its own");
  }
  require(!hasSize && !(bits & CL_QUEUE_ON_DEVICE_DEFAULT), CL_INVALID_VALUE,
          "CL_QUEUE_SIZE and CL_QUEUE_ON_DEVICE_DEFAULT need CL_QUEUE_ON_DEVICE");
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
    bool hasSize = false;
    auto list = api::readProperties(properties, CL_INVALID_VALUE, [&](auto name, auto value) {
      if (name == CL_QUEUE_PROPERTIES) bits = value;
      if (name == CL_QUEUE_SIZE) hasSize = true;
      return name == CL_QUEUE_PROPERTIES || name == CL_QUEUE_SIZE;
    });
    requireHostQueue(bits, hasSize);
    return makeRef<Queue>(context, device, bits, std::move(list));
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

cl_int clRetainCommandQueue(cl_command_queue queue) { return api::retain(queue); }

cl_int clReleaseCommandQueue(cl_command_queue queue) {
  core::scheduler().flush();
  return api::release(queue);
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
    case CL_QUEUE_DEVICE_DEFAULT: return out.write<cl_command_queue>(nullptr);
    case CL_QUEUE_SIZE: fail(CL_INVALID_COMMAND_QUEUE, "only a queue on a device has a size");
    default: out.unknown(name);
    }
  });
}

cl_int clFlush(cl_command_queue queue) {
  return api::call([&] {
    api::get(queue).stream().flush();
    core::scheduler().flush();
  });
}

cl_int clFinish(cl_command_queue handle) {
  return api::call([&] {
    Queue& queue = api::get(handle);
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
