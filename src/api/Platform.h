#pragma once

#include "core/Device.h"

#include <string>

namespace cruller::api {

/// The first call starts the driver.
core::Platform& platform();

/// The platform's devices of this type. Throws CL_INVALID_DEVICE_TYPE.
std::vector<Ref<core::Device>> devicesOfType(cl_device_type type);

/// Such as "0.1.0".
std::string_view driverVersion();

/// As the platform and its devices both give it.
std::string openClVersion();
inline constexpr cl_version numericOpenClVersion = CL_MAKE_VERSION(3, 0, 0);

/// Each name with the version that it has.
std::vector<cl_name_version> withVersion(std::span<const std::string> names, cl_version version);

/// With logging or tracing on, a table of functions that record each call.
const cl_icd_dispatch* buildDispatchTable();

} // namespace cruller::api
