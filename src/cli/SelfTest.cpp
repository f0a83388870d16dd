#include "cli/SelfTest.h"

#include "cli/Commands.h"
#include "support/Error.h"

#include <dlfcn.h>
#include <link.h>

#include <numeric>

#define LOADED(function) reinterpret_cast<decltype(&function)>(dlsym(loader_, #function))
#define CALL(function, ...) check(LOADED(function)(__VA_ARGS__), #function)
// The objects are left to the end of the process.
#define CREATE(function, ...)                                                                      \
  [&] {                                                                                            \
    cl_int code = CL_SUCCESS;                                                                      \
    auto object = LOADED(function)(__VA_ARGS__, &code);                                            \
    check(code, #function);                                                                        \
    return object;                                                                                 \
  }()

namespace cruller::cli {
namespace {

void check(cl_int code, const char* function) {
  require(code == CL_SUCCESS, code, "{} gave {}; CRULLER_LOG_LEVEL=error says why", function,
          errorName(code));
}

constexpr size_t groupSize = 64, groupCount = 16;
const char* source = R"(
  kernel void reverse(global int* values) {
    local int group[64];
    group[get_local_id(0)] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = group[63 - get_local_id(0)];
  })";

} // namespace

SelfTest::SelfTest() {
  selectCruller("");
  loader_ = dlopen("libOpenCL.so.1", RTLD_NOW);
  if (!loader_)
    throw std::runtime_error(fmt::format("{}; install one, such as ocl-icd-libopencl1", dlerror()));
}

std::string SelfTest::loaderPath() const {
  link_map* map = nullptr;
  dlinfo(loader_, RTLD_DI_LINKMAP, &map);
  return map->l_name;
}

std::vector<cl_device_id> SelfTest::devices() const {
  // The loader would only skip a driver that does not load.
  if (!dlopen(driverPath().c_str(), RTLD_NOW)) throw std::runtime_error(dlerror());
  cl_platform_id platform = nullptr;
  CALL(clGetPlatformIDs, 1, &platform, nullptr);
  cl_uint count = 0;
  CALL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  std::vector<cl_device_id> devices(count);
  CALL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr);
  std::erase_if(devices, [&](cl_device_id device) {
    cl_bool available = CL_FALSE;
    CALL(clGetDeviceInfo, device, CL_DEVICE_AVAILABLE, sizeof available, &available, nullptr);
    return !available;
  });
  return devices;
}

std::string SelfTest::nameOf(cl_device_id device) const {
  char name[1024];
  CALL(clGetDeviceInfo, device, CL_DEVICE_NAME, sizeof name, name, nullptr);
  return name;
}

void SelfTest::run(cl_device_id device) const {
  std::vector<cl_int> values(groupSize * groupCount);
  std::iota(values.begin(), values.end(), 0);
  size_t count = values.size(), bytes = count * sizeof(cl_int);

  cl_context context = CREATE(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
  cl_command_queue queue = CREATE(clCreateCommandQueueWithProperties, context, device, nullptr);
  cl_program program = CREATE(clCreateProgramWithSource, context, 1, &source, nullptr);
  CALL(clBuildProgram, program, 0, nullptr, nullptr, nullptr, nullptr);
  cl_kernel kernel = CREATE(clCreateKernel, program, "reverse");
  cl_mem buffer = CREATE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, bytes, values.data());
  CALL(clSetKernelArg, kernel, 0, sizeof(cl_mem), &buffer);
  CALL(clEnqueueNDRangeKernel, queue, kernel, 1, nullptr, &count, &groupSize, 0, nullptr, nullptr);
  CALL(clEnqueueReadBuffer, queue, buffer, CL_TRUE, 0, bytes, values.data(), 0, nullptr, nullptr);

  for (size_t i = 0; i < count; ++i)
    if (static_cast<size_t>(values[i]) != (i ^ (groupSize - 1)))
      throw std::runtime_error(fmt::format("a kernel left {} in element {}", values[i], i));
}

} // namespace cruller::cli
