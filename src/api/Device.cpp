#include "api/Call.h"
#include "api/Platform.h"
#include "support/Thread.h"

using namespace cruller;
using core::Device;

namespace {

struct Partitioning {
  /// The compute units of each sub-device.
  std::vector<unsigned> sizes;
  Device::Partition properties;
};

Partitioning readPartitioning(const Device& device, const cl_device_partition_property* list) {
  require(list, CL_INVALID_VALUE, "properties is NULL");
  require(device.canPartition(), CL_INVALID_VALUE, "the device cannot be partitioned");
  const cl_device_partition_property units = device.capabilities().computeUnits;

  if (list[0] == CL_DEVICE_PARTITION_EQUALLY) {
    require(list[1] > 0, CL_INVALID_VALUE, "a sub-device cannot have {} compute units", list[1]);
    require(list[1] <= units, CL_INVALID_DEVICE_PARTITION_COUNT,
            "a sub-device of {} compute units is larger than the device's {}", list[1], units);
    require(list[1] < units, CL_DEVICE_PARTITION_FAILED, "the one part would be the whole device");
    return {std::vector<unsigned>(units / list[1], list[1]), {list[0], list[1], 0}};
  }

  require(list[0] == CL_DEVICE_PARTITION_BY_COUNTS, CL_INVALID_VALUE,
          "the partition type {:#x} is not supported", list[0]);
  const cl_device_partition_property* end = list + 1;
  for (auto left = units; *end != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END; left -= *end++)
    require(*end > 0 && *end <= left, CL_INVALID_DEVICE_PARTITION_COUNT,
            "the counts must be positive, and add up to at most the device's {}", units);
  require(end != list + 1, CL_INVALID_DEVICE_PARTITION_COUNT, "the list of counts is empty");
  Partitioning result{{list + 1, end}, {list, end + 1}};
  result.properties.push_back(0);
  return result;
}

} // namespace

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                      cl_device_id* devices, cl_uint* count) {
  size_t total = 0;
  cl_int code = api::call([&] {
    if (platform) api::get(platform);
    require(devices || count, CL_INVALID_VALUE, "devices and num_devices are both NULL");
    require(!devices || capacity != 0, CL_INVALID_VALUE, "num_entries is 0");
    const auto found = api::devicesOfType(type);
    total = found.size();
    for (size_t i = 0; devices && i < std::min<size_t>(capacity, total); ++i)
      devices[i] = found[i]->handle();
    if (count) *count = total;
  });
  // An answer, not a mistake to report: loaders ask for every type as they start.
  return code == CL_SUCCESS && total == 0 ? CL_DEVICE_NOT_FOUND : code;
}

cl_int clCreateSubDevices(cl_device_id parentHandle, const cl_device_partition_property* properties,
                          cl_uint capacity, cl_device_id* devices, cl_uint* count) {
  return api::call([&] {
    Device& parent = api::get(parentHandle);
    const Partitioning partitioning = readPartitioning(parent, properties);
    if (devices) {
      require(capacity >= partitioning.sizes.size(), CL_INVALID_VALUE,
              "num_devices is {}, but there are {} sub-devices", capacity,
              partitioning.sizes.size());
      std::vector<Ref<Device>> parts;
      for (unsigned size : partitioning.sizes)
        parts.push_back(makeRef<Device>(parent, size, partitioning.properties));
      std::ranges::transform(parts, devices, api::publish<Device>);
    }
    if (count) *count = partitioning.sizes.size();
  });
}

// Root devices are not counted.

cl_int clRetainDevice(cl_device_id device) {
  return api::isValid(device) && !api::get(device).parent() ? CL_SUCCESS : api::retain(device);
}

cl_int clReleaseDevice(cl_device_id device) {
  return api::isValid(device) && !api::get(device).parent() ? CL_SUCCESS : api::release(device);
}

// Every device gives its times on the host's clock.

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong* deviceTime, cl_ulong* hostTime) {
  return api::call([&] {
    api::get(device);
    require(deviceTime && hostTime, CL_INVALID_VALUE, "device_timestamp or host_timestamp is NULL");
    *deviceTime = *hostTime = now();
  });
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong* hostTime) {
  return api::call([&] {
    api::get(device);
    require(hostTime, CL_INVALID_VALUE, "host_timestamp is NULL");
    *hostTime = now();
  });
}
