#include "api/Call.h"
#include "api/Info.h"
#include "api/Platform.h"
#include "api/Properties.h"

using namespace cruller;
using core::Context;

namespace {

/// Checks what both ways of creating a context take, and returns the properties.
std::vector<cl_context_properties> readRequest(const cl_context_properties* properties,
                                               Context::Notify notify, void* userData) {
  require(notify || !userData, CL_INVALID_VALUE, "pfn_notify is NULL, but user_data is not");
  return api::readProperties(properties, CL_INVALID_PROPERTY, [](auto name, auto value) {
    if (name == CL_CONTEXT_PLATFORM) {
      require(reinterpret_cast<cl_platform_id>(value) == api::platform().handle(),
              CL_INVALID_PLATFORM, "CL_CONTEXT_PLATFORM is not this platform");
      return true;
    }
    if (name != CL_CONTEXT_INTEROP_USER_SYNC) return false;
    require(value == CL_TRUE || value == CL_FALSE, CL_INVALID_PROPERTY,
            "CL_CONTEXT_INTEROP_USER_SYNC is neither CL_TRUE nor CL_FALSE");
    return true;
  });
}

} // namespace

cl_context clCreateContext(const cl_context_properties* properties, cl_uint deviceCount,
                           const cl_device_id* deviceList, Context::Notify notify, void* userData,
                           cl_int* errorCode) {
  return api::create(errorCode, [&] {
    auto list = readRequest(properties, notify, userData);
    std::vector<Ref<core::Device>> devices;
    for (cl_device_id handle : api::list(deviceCount, deviceList, "devices")) {
      Ref device = api::get(handle);
      if (std::ranges::count(devices, device) == 0) devices.push_back(device);
    }
    require(!devices.empty(), CL_INVALID_VALUE, "devices is NULL");
    return makeRef<Context>(std::move(devices), std::move(list), notify, userData);
  });
}

cl_context clCreateContextFromType(const cl_context_properties* properties, cl_device_type type,
                                   Context::Notify notify, void* userData, cl_int* errorCode) {
  return api::create(errorCode, [&] {
    auto list = readRequest(properties, notify, userData);
    auto devices = api::devicesOfType(type);
    require(!devices.empty(), CL_DEVICE_NOT_FOUND, "there is no device of type {:#x}", type);
    return makeRef<Context>(std::move(devices), std::move(list), notify, userData);
  });
}

cl_int clRetainContext(cl_context context) { return api::retain(context); }

cl_int clReleaseContext(cl_context context) { return api::release(context); }

cl_int clSetContextDestructorCallback(cl_context context,
                                      void(CL_CALLBACK* notify)(cl_context, void*),
                                      void* userData) {
  return api::addDestructorCallback(context, notify, userData);
}

cl_int clGetContextInfo(cl_context handle, cl_context_info name, size_t capacity, void* value,
                        size_t* size) {
  return api::call([&] {
    const Context& context = api::get(handle);
    api::InfoWriter out(capacity, value, size);
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT: return out.write<cl_uint>(context.referenceCount());
    case CL_CONTEXT_NUM_DEVICES: return out.write<cl_uint>(context.devices().size());
    case CL_CONTEXT_DEVICES: return out.writeHandles(context.devices());
    case CL_CONTEXT_PROPERTIES: return out.writeList<cl_context_properties>(context.properties());
    default: out.unknown(name);
    }
  });
}
