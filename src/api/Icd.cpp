// The two functions by which a loader finds the driver. All others it calls through an object.
#pragma GCC visibility push(default)
#include <CL/cl_ext.h>
#pragma GCC visibility pop

#include <string_view>

cl_int clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  return clGetPlatformIDs(capacity, platforms, count);
}

void* clGetExtensionFunctionAddress(const char* function) {
  std::string_view name = function ? function : "";
  if (name == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(clIcdGetPlatformIDsKHR);
  if (name == "clGetKernelSubGroupInfoKHR") return reinterpret_cast<void*>(clGetKernelSubGroupInfo);
  // ocl-icd asks for this one before it looks at a dispatch table.
  if (name == "clGetPlatformInfo") return reinterpret_cast<void*>(clGetPlatformInfo);
  if (name == "clGetKernelSuggestedLocalWorkSizeKHR")
    return reinterpret_cast<void*>(clGetKernelSuggestedLocalWorkSizeKHR);
  if (name == "clCreateProgramWithILKHR") return reinterpret_cast<void*>(clCreateProgramWithIL);
  return nullptr;
}
