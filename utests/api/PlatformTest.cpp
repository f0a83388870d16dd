// Platforms, devices, contexts, queues, and what all objects have in common.
#include "Features.h"

#include <CL/cl_icd.h>

namespace cruller::test {
namespace {

using testing::HasSubstr;

TEST(Platform, FillsEverySlotOfTheDispatchTable) {
  void* const* table = *reinterpret_cast<void* const* const*>(platform());
  for (size_t slot = 0; slot < sizeof(cl_icd_dispatch) / sizeof(void*); ++slot)
    EXPECT_NE(table[slot], nullptr) << slot;
}

TEST(Platform, SelectsDevicesByType) {
  cl_uint count = 9;
  EXPECT_EQ(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_DEFAULT, 0, nullptr, &count), CL_SUCCESS);
  EXPECT_EQ(count, 1U);
  EXPECT_EQ(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ACCELERATOR, 0, nullptr, &count),
            CL_DEVICE_NOT_FOUND);
  EXPECT_EQ(count, 0U);
  EXPECT_EQ(clGetDeviceIDs(platform(), 1 << 20, 0, nullptr, &count), CL_INVALID_DEVICE_TYPE);
  EXPECT_EQ(errorOf(clCreateContextFromType, nullptr, CL_DEVICE_TYPE_CUSTOM, nullptr, nullptr),
            CL_DEVICE_NOT_FOUND);
}

DEVICE_SUITE(Devices);

TEST_P(Devices, AnswerEveryQueryOfOpenCl3) {
  std::set<cl_device_info> unassigned{0x105F};
  // Those of cl_khr_device_uuid.
  if (GetParam() == "cpu") unassigned.insert({0x106A, 0x106B, 0x106C, 0x106D, 0x106E});
  for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED;
       ++name) {
    size_t size = 0;
    EXPECT_EQ(clGetDeviceInfo(device, name, 0, nullptr, &size),
              unassigned.contains(name) ? CL_INVALID_VALUE : CL_SUCCESS)
        << std::hex << name;
  }
}

TEST_P(Devices, DefineAMacroForEachFeatureThatTheyList) {
  std::string source;
  for (auto query : {CL_DEVICE_OPENCL_C_FEATURES, CL_DEVICE_EXTENSIONS_WITH_VERSION})
    for (const auto& entry : info<std::vector<cl_name_version>>(clGetDeviceInfo, device, query))
      if (std::string name = entry.name; !concernsOnlyTheHost(name))
        source += "#ifndef " + name + "\n#error " + name + "\n#endif\n";
  EXPECT_THAT(source, HasSubstr("cl_khr_fp64"));
  EXPECT_NO_THROW(build(source, "-cl-std=CL3.0"));
}

TEST_P(Devices, LeaveATooSmallAnswerUnwritten) {
  char name[2] = {'x', 'y'};
  EXPECT_EQ(clGetDeviceInfo(device, CL_DEVICE_VERSION, 2, name, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(name[0], 'x');
}

TEST_P(Devices, SplitIntoPartsThatRunKernels) {
  const auto parts = info<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
  if (parts == 0) GTEST_SKIP() << "the device cannot be partitioned";
  const cl_device_partition_property tooMany[] = {CL_DEVICE_PARTITION_BY_COUNTS, parts, 1, 0, 0};
  EXPECT_EQ(clCreateSubDevices(device, tooMany, 0, nullptr, nullptr),
            CL_INVALID_DEVICE_PARTITION_COUNT);
  const cl_device_partition_property whole[] = {CL_DEVICE_PARTITION_EQUALLY, parts, 0};
  EXPECT_EQ(clCreateSubDevices(device, whole, 0, nullptr, nullptr), CL_DEVICE_PARTITION_FAILED);
  const cl_device_partition_property larger[] = {CL_DEVICE_PARTITION_EQUALLY, parts + 1, 0};
  EXPECT_EQ(clCreateSubDevices(device, larger, 0, nullptr, nullptr),
            CL_INVALID_DEVICE_PARTITION_COUNT);

  const std::vector<cl_device_partition_property> singly{CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  std::vector<cl_device_id> devices(parts);
  EXPECT_EQ(clCreateSubDevices(device, singly.data(), 1, devices.data(), nullptr),
            CL_INVALID_VALUE);
  CHECK_CL(clCreateSubDevices(device, singly.data(), parts, devices.data(), nullptr));
  for (cl_device_id part : devices) own(part);
  EXPECT_EQ(info<cl_device_id>(clGetDeviceInfo, devices[1], CL_DEVICE_PARENT_DEVICE), device);
  EXPECT_EQ(info<cl_uint>(clGetDeviceInfo, devices[1], CL_DEVICE_MAX_COMPUTE_UNITS), 1U);
  EXPECT_EQ(info<std::vector<cl_device_partition_property>>(clGetDeviceInfo, devices[1],
                                                            CL_DEVICE_PARTITION_TYPE),
            singly);

  Session both;
  both.open({devices[0], devices[1]});
  cl_mem out = both.upload(Ints(64));
  cl_kernel kernel =
      both.makeKernel("kernel void k(global int* o) { o[get_global_id(0)]++; }", out);
  both.launch(kernel, {64});
  CHECK_CL(clFinish(both.queue));
  both.queue = both.make(clCreateCommandQueue, both.context, devices[1], 0);
  both.launch(kernel, {64});
  EXPECT_EQ(both.read(out), Ints(64, 2));

  Session family;
  family.open({devices[0], device});
  const char* source = "kernel void k() {}";
  cl_program program = family.make(clCreateProgramWithSource, family.context, 1, &source, nullptr);
  CHECK_CL(clBuildProgram(program, 1, &device, nullptr, nullptr, nullptr));
  EXPECT_EQ(info<cl_int>(clGetProgramBuildInfo, program, devices[0], CL_PROGRAM_BUILD_STATUS),
            CL_BUILD_SUCCESS);
  EXPECT_EQ(family.tryLaunch(family.make(clCreateKernel, program, "k"), {1}), CL_SUCCESS);
}

DEVICE_SUITE(Contexts);

TEST_P(Contexts, CheckAndKeepTheirProperties) {
  using Properties = std::vector<cl_context_properties>;
  const auto own = reinterpret_cast<cl_context_properties>(platform());
  const Properties good{CL_CONTEXT_PLATFORM, own, 0};
  cl_context made = make(clCreateContext, good.data(), 1, &device, nullptr, nullptr);
  EXPECT_EQ(info<Properties>(clGetContextInfo, made, CL_CONTEXT_PROPERTIES), good);
  for (const Properties& bad : {Properties{CL_CONTEXT_PLATFORM, own, CL_CONTEXT_PLATFORM, own, 0},
                                Properties{CL_CONTEXT_PLATFORM, own, 0x7777, 1, 0}})
    EXPECT_EQ(errorOf(clCreateContext, bad.data(), 1, &device, nullptr, nullptr),
              CL_INVALID_PROPERTY);
  EXPECT_EQ(errorOf(clCreateContext, nullptr, 1, &device, nullptr, this), CL_INVALID_VALUE);
}

TEST_P(Contexts, HearWhichFunctionAndArgumentWereWrong) {
  EXPECT_EQ(
      clEnqueueReadBuffer(queue, makeBuffer(16), CL_TRUE, 0, 16, nullptr, 0, nullptr, nullptr),
      CL_INVALID_VALUE);
  EXPECT_EQ(lastError(), "clEnqueueReadBuffer: ptr is NULL (CL_INVALID_VALUE)");
}

TEST_P(Contexts, RefuseHandlesOfAnotherTypeOrContext) {
  Session other(device);
  cl_int value = 0;
  auto readFrom = [&](cl_mem buffer) {
    return clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &value, 0, nullptr, nullptr);
  };
  EXPECT_EQ(readFrom(other.makeBuffer(4)), CL_INVALID_CONTEXT);
  EXPECT_EQ(readFrom(reinterpret_cast<cl_mem>(queue)), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(readFrom(nullptr), CL_INVALID_MEM_OBJECT);
}

TEST_P(Contexts, LiveUntilTheirLastObjectGoes) {
  static std::string order;
  order.clear();
  cl_context made = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_mem buffer = clCreateBuffer(made, 0, 4, nullptr, nullptr);
  CHECK_CL(clSetContextDestructorCallback(made, [](cl_context, void*) { order += "1"; }, nullptr));
  CHECK_CL(clSetContextDestructorCallback(made, [](cl_context, void*) { order += "2"; }, nullptr));
  CHECK_CL(clSetMemObjectDestructorCallback(buffer, [](cl_mem, void*) { order += "m"; }, nullptr));
  CHECK_CL(clReleaseContext(made));
  EXPECT_EQ(clReleaseContext(made), CL_INVALID_CONTEXT) << "one release too many";
  EXPECT_EQ(order, "");
  CHECK_CL(clReleaseMemObject(buffer));
  EXPECT_EQ(order, "m21");
}

TEST_P(Contexts, RefuseTheOptionalFeaturesThatAreAbsent) {
  if (!info<cl_bool>(clGetDeviceInfo, device, CL_DEVICE_PIPE_SUPPORT)) {
    EXPECT_EQ(errorOf(clCreatePipe, context, 0, 4, 4, nullptr), CL_INVALID_OPERATION);
  }
  EXPECT_EQ(errorOf(clCreateFromGLBuffer, context, 0, 1), CL_INVALID_OPERATION);
}

DEVICE_SUITE(Queues);

TEST_P(Queues, CheckAndKeepTheirProperties) {
  using Properties = std::vector<cl_queue_properties>;
  const Properties profiled{CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  cl_command_queue made =
      make(clCreateCommandQueueWithProperties, context, device, profiled.data());
  EXPECT_EQ(info<Properties>(clGetCommandQueueInfo, made, CL_QUEUE_PROPERTIES_ARRAY), profiled);
  EXPECT_EQ(info<Properties>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES_ARRAY),
            Properties{});

  auto errorFor = [&](const Properties& list) {
    return errorOf(clCreateCommandQueueWithProperties, context, device, list.data());
  };
  EXPECT_EQ(errorFor({CL_QUEUE_PROPERTIES, 1 << 20, 0}), CL_INVALID_VALUE);
  EXPECT_EQ(errorFor({CL_QUEUE_SIZE, 64, 0}), CL_INVALID_VALUE);
  EXPECT_EQ(
      errorFor({CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                CL_QUEUE_SIZE, UINT32_MAX, 0}),
      hasFeature(device, "__opencl_c_device_enqueue") ? CL_INVALID_VALUE
                                                      : CL_INVALID_QUEUE_PROPERTIES);
}

} // namespace
} // namespace cruller::test
