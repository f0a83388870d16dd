#include "Device.h"

#include <stdexcept>
#include <vector>

namespace bench {
namespace {

template <class Query, class... Arguments>
std::string text(Query query, Arguments... arguments) {
  size_t size = 0;
  check(query(arguments..., 0, nullptr, &size));
  std::string result(size, '\0');
  check(query(arguments..., size, result.data(), nullptr));
  return result.c_str();
}

std::vector<cl_platform_id> platforms() {
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS) return {};
  std::vector<cl_platform_id> result(count);
  check(clGetPlatformIDs(count, result.data(), nullptr));
  return result;
}

} // namespace

void check(cl_int status, std::source_location where) {
  if (status == CL_SUCCESS) return;
  throw std::runtime_error("OpenCL error " + std::to_string(status) + " in " +
                           where.function_name());
}

Device::Device(const std::string& platform, cl_device_type type) {
  for (cl_platform_id candidate : platforms()) {
    std::string name = text(clGetPlatformInfo, candidate, CL_PLATFORM_NAME);
    if (name.find(platform) == std::string::npos) continue;
    if (clGetDeviceIDs(candidate, type, 1, &_id, nullptr) != CL_SUCCESS) continue;
    _description = name + " " + text(clGetDeviceInfo, _id, CL_DRIVER_VERSION) + " on " +
                   text(clGetDeviceInfo, _id, CL_DEVICE_NAME);
    _context.reset(create(clCreateContext, nullptr, 1, &_id, nullptr, nullptr));
    _queue = makeQueue();
    return;
  }
  throw std::runtime_error("no OpenCL device of that type on a platform named '" + platform + "'");
}

bool Device::hasExtension(const std::string& name) const {
  return (text(clGetDeviceInfo, _id, CL_DEVICE_EXTENSIONS) + ' ').find(name + ' ') !=
         std::string::npos;
}

Queue Device::makeQueue() const { return Queue(create(clCreateCommandQueue, context(), _id, 0)); }

Memory Device::makeBuffer(size_t size) const {
  return Memory(create(clCreateBuffer, context(), CL_MEM_READ_WRITE, size, nullptr));
}

Program Device::build(const std::string& source, const std::string& options) const {
  const char* string = source.c_str();
  Program program(create(clCreateProgramWithSource, context(), 1, &string, nullptr));
  if (clBuildProgram(program.get(), 1, &_id, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
    throw std::runtime_error("the build failed: " +
                             text(clGetProgramBuildInfo, program.get(), _id, CL_PROGRAM_BUILD_LOG));
  return program;
}

std::string Device::buildOptions(const Program& program) const {
  return text(clGetProgramBuildInfo, program.get(), _id, CL_PROGRAM_BUILD_OPTIONS);
}

Kernel makeKernel(const Program& program, const std::string& name) {
  return Kernel(create(clCreateKernel, program.get(), name.c_str()));
}

std::string binaryOf(const Program& program) {
  size_t size = 0;
  check(clGetProgramInfo(program.get(), CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr));
  std::string binary(size, '\0');
  char* data = binary.data();
  check(clGetProgramInfo(program.get(), CL_PROGRAM_BINARIES, sizeof data, &data, nullptr));
  return binary;
}

} // namespace bench
