// What the API tests share. A test on every device reads:
//
//   DEVICE_SUITE(Buffers);
//   TEST_P(Buffers, HoldWhatTheyWereGiven) { EXPECT_EQ(read<int>(upload(Ints{1})), Ints{1}); }
#pragma once

#include <CL/cl.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

/// Ends the test, also from within a helper, unless an OpenCL call succeeds.
#define CHECK_CL(call) ::cruller::test::check((call), #call, __FILE__, __LINE__)

#define DEVICE_SUITE(Name)                                                                         \
  class Name : public ::cruller::test::DeviceTest {};                                              \
  INSTANTIATE_TEST_SUITE_P(, Name, testing::Values("cpu", "cuda"),                                 \
                           [](const auto& info) { return info.param; })

/// Runs the statements in a new process, in which the driver has not yet read its settings, and
/// matches what it prints on stderr. For a TEST, since a TEST_P has started the driver already.
#define EXPECT_IN_NEW_PROCESS(matcher, ...)                                                        \
  EXPECT_EXIT(::cruller::test::runAndExit([&] { __VA_ARGS__; }), testing::ExitedWithCode(0),       \
              matcher)

namespace cruller::test {

using Ints = std::vector<cl_int>;
using Sizes = std::vector<size_t>;

void check(cl_int code, const char* call, const char* file, int line);

/// Its status is 0 unless an expectation failed.
[[noreturn]] void runAndExit(const std::function<void()>& body);

/// 0, 1, 2...
Ints iota(size_t count);

/// Lasts as long as the process, and holds the driver's cache.
const std::filesystem::path& scratchFolder();
std::string readText(const std::filesystem::path& path);

/// Fails the test if the loader offers any other.
cl_platform_id platform();
/// "cpu" or "cuda". Null if the machine has none.
cl_device_id findDevice(const std::string& kind);

/// info<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS). T may also be a string or a
/// vector.
template <class T>
T info(auto query, auto... arguments) {
  T value{};
  size_t size = 0;
  CHECK_CL(query(arguments..., 0, nullptr, &size));
  if constexpr (requires { value.resize(0); }) {
    value.resize(size / sizeof value[0]);
    CHECK_CL(query(arguments..., size, value.data(), nullptr));
    if constexpr (std::is_same_v<T, std::string>) value.pop_back();
  } else {
    EXPECT_EQ(size, sizeof value);
    CHECK_CL(query(arguments..., sizeof value, &value, nullptr));
  }
  return value;
}

/// The code with which a function that returns a pointer fails: errorOf(clCreateBuffer, ...).
cl_int errorOf(auto function, auto... arguments) {
  cl_int code = CL_SUCCESS;
  EXPECT_EQ(function(arguments..., &code), nullptr);
  return code;
}

/// A `local` kernel argument.
struct Local {
  size_t size;
};

/// A context and an in-order queue. It releases, when it goes, all that it has made.
class Session {
public:
  Session() = default;
  explicit Session(cl_device_id device) { open({device}); }
  ~Session() { close(); }

  void open(const std::vector<cl_device_id>& devices);
  void close();

  /// make(clCreateUserEvent, context), with the error code left out.
  auto make(auto create, auto... arguments) {
    cl_int code = CL_SUCCESS;
    auto object = create(arguments..., &code);
    CHECK_CL(code);
    return own(object);
  }
  cl_command_queue own(cl_command_queue object) { return keep(object, clReleaseCommandQueue); }
  cl_context own(cl_context object) { return keep(object, clReleaseContext); }
  cl_device_id own(cl_device_id object) { return keep(object, clReleaseDevice); }
  cl_event own(cl_event object) { return keep(object, clReleaseEvent); }
  cl_kernel own(cl_kernel object) { return keep(object, clReleaseKernel); }
  cl_mem own(cl_mem object) { return keep(object, clReleaseMemObject); }
  cl_program own(cl_program object) { return keep(object, clReleaseProgram); }
  cl_sampler own(cl_sampler object) { return keep(object, clReleaseSampler); }

  cl_command_queue makeQueue(cl_command_queue_properties properties = 0);
  cl_mem makeBuffer(size_t size, cl_mem_flags flags = CL_MEM_READ_WRITE, void* host = nullptr);
  template <class T>
  cl_mem upload(std::vector<T> values) {
    return makeBuffer(values.size() * sizeof(T), CL_MEM_COPY_HOST_PTR, values.data());
  }
  template <class T = cl_int>
  std::vector<T> read(cl_mem buffer) {
    std::vector<T> values(info<size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE) / sizeof(T));
    CHECK_CL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, values.size() * sizeof(T),
                                 values.data(), 0, nullptr, nullptr));
    return values;
  }

  /// A failure shows the build log.
  cl_program build(const std::string& source, const std::string& options = "");
  /// The kernel named `k`, with these arguments set.
  cl_kernel makeKernel(const std::string& source, const auto&... arguments) {
    cl_kernel kernel = make(clCreateKernel, build(source), "k");
    setArguments(kernel, arguments...);
    return kernel;
  }
  static void setArguments([[maybe_unused]] cl_kernel kernel, const auto&... arguments) {
    [[maybe_unused]] cl_uint index = 0;
    (setArgument(kernel, index++, arguments), ...);
  }
  /// Returns the code, and does not wait.
  cl_int tryLaunch(cl_kernel kernel, const Sizes& global, const Sizes& local = {},
                   const Sizes& offset = {});
  void launch(cl_kernel kernel, const Sizes& global, const Sizes& local = {},
              const Sizes& offset = {}) {
    CHECK_CL(tryLaunch(kernel, global, local, offset));
  }

  /// The last message that reached the context's callback.
  std::string lastError();

  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;

private:
  template <class H>
  H keep(H object, cl_int (*release)(H)) {
    releases_.push_back([=] { return release(object); });
    return object;
  }
  static void setArgument(cl_kernel kernel, cl_uint index, const Local& local) {
    CHECK_CL(clSetKernelArg(kernel, index, local.size, nullptr));
  }
  static void setArgument(cl_kernel kernel, cl_uint index, const auto& value) {
    CHECK_CL(clSetKernelArg(kernel, index, sizeof value, &value));
  }

  std::vector<std::function<cl_int()>> releases_;
  std::mutex mutex_;
  std::string lastError_;
};

/// Skipped for a kind of device that the machine lacks.
class DeviceTest : public testing::TestWithParam<std::string>, public Session {
protected:
  void SetUp() override;
};

} // namespace cruller::test
