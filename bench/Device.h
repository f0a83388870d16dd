// The OpenCL device under measurement, through the plain C API.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <memory>
#include <source_location>
#include <string>
#include <type_traits>

namespace bench {

/// Throws unless the status is CL_SUCCESS.
void check(cl_int status, std::source_location where = std::source_location::current());

template <class Handle, cl_int (*release)(Handle)>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>,
                              std::integral_constant<cl_int (*)(Handle), release>>;

using Context = Owned<cl_context, clReleaseContext>;
using Queue = Owned<cl_command_queue, clReleaseCommandQueue>;
using Memory = Owned<cl_mem, clReleaseMemObject>;
using Program = Owned<cl_program, clReleaseProgram>;
using Kernel = Owned<cl_kernel, clReleaseKernel>;
using Event = Owned<cl_event, clReleaseEvent>;

/// Calls one of the API's functions whose last parameter receives the status.
template <class Function, class... Arguments>
auto create(Function function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  auto result = function(arguments..., &status);
  check(status);
  return result;
}

class Device {
public:
  /// The first device of that type on a platform whose name contains `platform`.
  Device(const std::string& platform, cl_device_type type);

  cl_context context() const { return _context.get(); }
  cl_command_queue queue() const { return _queue.get(); }
  const std::string& description() const { return _description; }

  template <class T>
  T info(cl_device_info name) const {
    T value{};
    check(clGetDeviceInfo(_id, name, sizeof value, &value, nullptr));
    return value;
  }

  bool hasExtension(const std::string& name) const;

  Queue makeQueue() const;
  Memory makeBuffer(size_t size) const;
  Program build(const std::string& source, const std::string& options = "") const;
  std::string buildOptions(const Program& program) const;

private:
  cl_device_id _id = nullptr;
  std::string _description;
  Context _context;
  Queue _queue;
};

Kernel makeKernel(const Program& program, const std::string& name);
std::string binaryOf(const Program& program);

} // namespace bench
