// What a device is and can do. Info queries, extension strings and OpenCL C's feature macros all
// derive from this one record, so they cannot disagree.
#pragma once

#include "binary/Request.h"

#include <CL/cl.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cruller::drivers {

struct Capabilities {
  /// The driver's name, as in CRULLER_DEVICES: "cpu".
  std::string kind;
  cl_device_type type = 0;
  std::string name;
  std::string vendor;
  cl_uint vendorId = 0;
  /// Empty if it is available.
  std::string unavailableBecause;
  std::optional<std::array<cl_uchar, 16>> uuid;
  /// Domain, bus, device and function.
  std::optional<std::array<cl_uint, 4>> pciAddress;
  cl_uint computeUnits = 1;
  cl_uint clockMegahertz = 0;
  /// Of the widest vector register; 0 where each work-item computes on scalars.
  cl_uint vectorBytes = 0;

  size_t maxWorkGroupSize = 1;
  std::array<size_t, 3> maxWorkItemSizes{1, 1, 1};
  size_t preferredWorkGroupMultiple = 1;
  /// The local size need not divide the range.
  bool hasNonUniformGroups = false;

  /// Kernels work on host memory in place, so a buffer needs no storage of the device's own.
  bool sharesHostMemory = false;
  /// Its kinds of shared virtual memory.
  cl_device_svm_capabilities svm = 0;
  bool hasDedicatedLocalMemory = false;
  bool correctsErrors = false;
  cl_ulong globalMemorySize = 0;
  cl_ulong maxAllocationSize = 0;
  cl_ulong cacheSize = 0;
  cl_uint cacheLineSize = 0;
  cl_ulong localMemorySize = 0;
  cl_ulong maxConstantBufferSize = 0;
  size_t maxParameterSize = 0;
  size_t printfBufferSize = 0;
  /// In bytes. A 2-D image is read fastest where its row pitch is a multiple of this.
  size_t preferredPitchMultiple = 1;

  /// What the compiler makes code for, and what kernels may use.
  binary::DeviceProfile profile;
  bool runsNativeKernels = false;
  /// Into sub-devices of any number of compute units.
  bool canPartition = false;

  /// An extension or a feature of `profile`.
  bool has(std::string_view name) const;
  bool hasImages() const { return has("__opencl_c_images"); }
  /// Whether it has all the features that OpenCL C 2.0 requires.
  bool hasOpenClC2() const;
  /// With those that only the host sees.
  std::vector<std::string> extensions() const;
  /// OpenCL C 3.0's optional features, such as "__opencl_c_fp64".
  std::vector<std::string> features() const;
};

} // namespace cruller::drivers
