// The entry points of the optional features that no device has. OpenCL 3.0 says how each must fail.
#include "api/Call.h"
#include "core/Command.h"
#include "core/Kernel.h"

using namespace cruller;

namespace {

template <class H>
cl_int lacks(const char* feature, H* handle, const char* function = __builtin_FUNCTION()) {
  return api::call(
      [&] {
        api::get(handle);
        fail(CL_INVALID_OPERATION, "no device has {}", feature);
      },
      function);
}

} // namespace

cl_mem clCreatePipe(cl_context context, cl_mem_flags, cl_uint, cl_uint, const cl_pipe_properties*,
                    cl_int* errorCode) {
  const cl_int code = lacks("pipes", context);
  if (errorCode) *errorCode = code;
  return nullptr;
}

cl_int clGetPipeInfo(cl_mem pipe, cl_pipe_info, size_t, void*, size_t*) {
  return api::call([&] {
    api::get(pipe);
    fail(CL_INVALID_MEM_OBJECT, "the memory object is not a pipe");
  });
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id, cl_command_queue) {
  return lacks("queues of its own", context);
}
