#include "Fixture.h"

#include <fstream>
#include <numeric>

namespace cruller::test {

void check(cl_int code, const char* call, const char* file, int line) {
  if (code != CL_SUCCESS)
    throw std::runtime_error(
        (testing::Message() << file << ":" << line << ": " << call << " gave " << code)
            .GetString());
}

void runAndExit(const std::function<void()>& body) {
  body();
  // The child of a death test reports nothing by itself.
  const testing::TestResult& result =
      *testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int i = 0; i < result.total_part_count(); ++i) std::cerr << result.GetTestPartResult(i);
  std::exit(result.Failed());
}

Ints iota(size_t count) {
  Ints values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

const std::filesystem::path& scratchFolder() {
  // The child of a death test shares its parent's.
  static const std::filesystem::path folder = [] {
    std::string name = testing::TempDir() + "cruller-test-XXXXXX";
    if (!getenv("API_TEST_FOLDER")) setenv("API_TEST_FOLDER", mkdtemp(name.data()), 0);
    return getenv("API_TEST_FOLDER");
  }();
  return folder;
}

std::string readText(const std::filesystem::path& path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator(file), {}};
}

cl_platform_id platform() {
  cl_platform_id found = nullptr;
  cl_uint count = 0;
  CHECK_CL(clGetPlatformIDs(1, &found, &count));
  if (count != 1 || info<std::string>(clGetPlatformInfo, found, CL_PLATFORM_NAME) != "Cruller")
    throw std::runtime_error("Cruller is not the only platform");
  return found;
}

cl_device_id findDevice(const std::string& kind) {
  cl_device_id device = nullptr;
  clGetDeviceIDs(platform(), kind == "cpu" ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU, 1, &device,
                 nullptr);
  return device;
}

void Session::open(const std::vector<cl_device_id>& devices) {
  auto notify = +[](const char* message, const void*, size_t, void* self) {
    auto& session = *static_cast<Session*>(self);
    std::lock_guard lock(session.mutex_);
    session.lastError_ = message;
  };
  device = devices.front();
  context = make(clCreateContext, nullptr, devices.size(), devices.data(), notify, this);
  queue = makeQueue();
}

void Session::close() {
  for (; !releases_.empty(); releases_.pop_back()) EXPECT_EQ(releases_.back()(), CL_SUCCESS);
}

std::string Session::lastError() {
  std::lock_guard lock(mutex_);
  return lastError_;
}

cl_command_queue Session::makeQueue(cl_command_queue_properties properties) {
  return make(clCreateCommandQueue, context, device, properties);
}

cl_mem Session::makeBuffer(size_t size, cl_mem_flags flags, void* host) {
  return make(clCreateBuffer, context, flags, size, host);
}

cl_program Session::build(const std::string& source, const std::string& options) {
  const char* text = source.c_str();
  cl_program program = make(clCreateProgramWithSource, context, 1, &text, nullptr);
  if (clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
    throw std::runtime_error(
        lastError() + "\n" +
        info<std::string>(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG));
  return program;
}

cl_int Session::tryLaunch(cl_kernel kernel, const Sizes& global, const Sizes& local,
                          const Sizes& offset) {
  auto orNull = [](const Sizes& sizes) { return sizes.empty() ? nullptr : sizes.data(); };
  return clEnqueueNDRangeKernel(queue, kernel, global.size(), orNull(offset), global.data(),
                                orNull(local), 0, nullptr, nullptr);
}

void DeviceTest::SetUp() {
  cl_device_id found = findDevice(GetParam());
  if (!found && GetParam() != "cpu") GTEST_SKIP() << "no " << GetParam() << " device";
  open({found});
}

} // namespace cruller::test

/// Runs on the driver that was built beside this program, with a cache of its own.
int main(int argc, char** argv) {
  namespace fs = std::filesystem;
  const fs::path driver = fs::canonical("/proc/self/exe").parent_path() / "../lib/libcruller.so";
  setenv("OCL_ICD_VENDORS", driver.c_str(), 1);
  setenv("OCL_ICD_FILENAMES", driver.c_str(), 1);
  const bool ownsFolder = !getenv("API_TEST_FOLDER");
  setenv("CRULLER_CACHE_DIR", (cruller::test::scratchFolder() / "cache").c_str(), 1);

  GTEST_FLAG_SET(death_test_style, "threadsafe");
  testing::InitGoogleMock(&argc, argv);
  const int status = RUN_ALL_TESTS();
  if (ownsFolder) fs::remove_all(cruller::test::scratchFolder());
  return status;
}
