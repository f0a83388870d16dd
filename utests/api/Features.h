// For the tests of OpenCL 3.0's optional features.
#pragma once

#include "Fixture.h"

#include <algorithm>

#define SKIP_UNLESS(condition)                                                                     \
  if (!(condition)) GTEST_SKIP() << "the device lacks this feature"

namespace cruller::test {

/// Such as "__opencl_c_pipes".
inline bool hasFeature(cl_device_id device, std::string_view name) {
  return std::ranges::any_of(
      info<std::vector<cl_name_version>>(clGetDeviceInfo, device, CL_DEVICE_OPENCL_C_FEATURES),
      [&](const cl_name_version& feature) { return feature.name == name; });
}

/// Whether kernels have no macro for this extension.
inline bool concernsOnlyTheHost(std::string_view name) {
  constexpr std::string_view names[] = {"cl_ext_cxx_for_opencl", "cl_khr_expect_assume",
                                        "cl_khr_icd", "cl_khr_il_program"};
  return name.starts_with("cl_khr_spirv_") || std::ranges::count(names, name) != 0;
}

/// As Session::makeKernel, from OpenCL C 3.0.
cl_kernel makeKernel3(Session& session, const std::string& source, const auto&... arguments) {
  cl_kernel kernel = session.make(clCreateKernel, session.build(source, "-cl-std=CL3.0"), "k");
  Session::setArguments(kernel, arguments...);
  return kernel;
}

} // namespace cruller::test
