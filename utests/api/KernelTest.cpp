// Kernel objects, their arguments and their ranges.
#include "Fixture.h"

#include <xmmintrin.h>

#include <future>

namespace cruller::test {
namespace {

using testing::HasSubstr;

DEVICE_SUITE(Kernels);

TEST_P(Kernels, VisitEachIdOnceWhateverTheShape) {
  const std::string visit = R"(
      size_t x = get_global_id(0) - 3, y = get_global_id(1) - 5, z = get_global_id(2) - 7;
      o[(z * get_global_size(1) + y) * get_global_size(0) + x] += )";
  // The driver cuts the range as it likes for the first, and into true groups for the second.
  for (const char* one : {"1", "get_num_groups(0) * get_local_size(0) == get_global_size(0)"}) {
    cl_kernel kernel = makeKernel("kernel void k(global int* o) {" + visit + one + "; }");
    for (const Sizes& range :
         {Sizes{1, 1, 1}, {10007, 1, 1}, {1, 999, 1}, {2050, 33, 1}, {17, 19, 23}}) {
      const size_t count = range[0] * range[1] * range[2];
      cl_mem out = upload(Ints(count));
      setArguments(kernel, out);
      for (int round = 0; round < 3; ++round) launch(kernel, range, {}, {3, 5, 7});
      launch(kernel, range, {1, 1, range[2]}, {3, 5, 7});
      EXPECT_EQ(read(out), Ints(count, 4)) << testing::PrintToString(range);
    }
  }
}

TEST_P(Kernels, DoNothingOverAnEmptyRange) {
  cl_mem out = upload(Ints{1});
  cl_kernel kernel = makeKernel("kernel void k(global int* o) { *o = 2; }", out);
  launch(kernel, {4, 0});
  CHECK_CL(
      clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, nullptr, nullptr, 0, nullptr, nullptr));
  EXPECT_EQ(read(out), Ints{1});
}

TEST_P(Kernels, RefuseBadRanges) {
  cl_kernel kernel = makeKernel("kernel void k() {}");
  const size_t most =
      info<size_t>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
  EXPECT_EQ(tryLaunch(kernel, {1, 1, 1, 1}), CL_INVALID_WORK_DIMENSION);
  EXPECT_EQ(tryLaunch(kernel, {10}, {3}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(tryLaunch(kernel, {10}, {0}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(tryLaunch(kernel, {most, 2}, {most, 2}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(tryLaunch(kernel, {1 << 20}, {1 << 20}), CL_INVALID_WORK_ITEM_SIZE);
  EXPECT_EQ(tryLaunch(kernel, {2}, {}, {SIZE_MAX}), CL_INVALID_GLOBAL_OFFSET);
  EXPECT_EQ(tryLaunch(kernel, {size_t{1} << 40, size_t{1} << 40}), CL_INVALID_GLOBAL_WORK_SIZE);
}

TEST_P(Kernels, KeepToTheirRequiredGroupSize) {
  cl_mem out = upload(Ints{0});
  cl_kernel kernel = makeKernel(R"(
      kernel __attribute__((reqd_work_group_size(6, 1, 1)))
      void k(global int* o) { *o = get_local_size(0); })",
                                out);
  EXPECT_EQ(
      info<Sizes>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
      (Sizes{6, 1, 1}));
  EXPECT_EQ(tryLaunch(kernel, {12}, {4}), CL_INVALID_WORK_GROUP_SIZE);
  launch(kernel, {12});
  EXPECT_EQ(read(out), Ints{6});
}

TEST_P(Kernels, NeedAllTheDimensionsOfTheirRequiredGroupSize) {
  for (const char* options : {"", "-cl-std=CL3.0"}) {
    cl_program program =
        build("kernel __attribute__((reqd_work_group_size(4, 4, 1))) void k(void) {}", options);
    cl_kernel kernel = make(clCreateKernel, program, "k");
    EXPECT_EQ(tryLaunch(kernel, {8}), CL_INVALID_WORK_GROUP_SIZE);
    EXPECT_EQ(tryLaunch(kernel, {8, 4}), CL_SUCCESS);
  }
}

TEST_P(Kernels, TakeTheArgumentsThatTheyHadWhenEnqueued) {
  cl_mem out = upload(Ints(3));
  cl_kernel kernel =
      makeKernel("kernel void k(global int* o, int at) { o[at] = at + 10; }", out, 0);
  cl_event gate = make(clCreateUserEvent, context);
  CHECK_CL(clEnqueueBarrierWithWaitList(queue, 1, &gate, nullptr));
  launch(kernel, {1});
  setArguments(kernel, out, 1);
  cl_kernel clone = make(clCloneKernel, kernel);
  setArguments(kernel, out, 2);
  launch(clone, {1});
  CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(read(out), (Ints{10, 11, 0}));
}

TEST_P(Kernels, TakeLargeValuesAndNullBuffers) {
  std::array<cl_int, 500> big;
  std::ranges::copy(iota(500), big.begin());
  cl_mem out = upload(Ints(500));
  launch(makeKernel(R"(
      typedef struct { int v[500]; } Big;
      kernel void k(global int* none, Big big, global int* o) {
        o[get_global_id(0)] = none ? -1 : big.v[get_global_id(0)];
      })",
                    cl_mem{}, big, out),
         {500});
  EXPECT_EQ(read(out), iota(500));
}

TEST_P(Kernels, RefuseBadArgumentsByName) {
  cl_kernel kernel = makeKernel("kernel void k(global int* data, local int* tile, float gain) {}");
  cl_mem buffer = clCreateBuffer(context, 0, 4, nullptr, nullptr);
  const double wide = 1;
  EXPECT_EQ(clSetKernelArg(kernel, 3, 4, &wide), CL_INVALID_ARG_INDEX);
  EXPECT_EQ(clSetKernelArg(kernel, 0, sizeof queue, &queue), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clSetKernelArg(kernel, 1, 8, &wide), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(clSetKernelArg(kernel, 1, 0, nullptr), CL_INVALID_ARG_SIZE);
  EXPECT_EQ(clSetKernelArg(kernel, 2, 8, &wide), CL_INVALID_ARG_SIZE);
  EXPECT_THAT(lastError(),
              HasSubstr("argument 2 (float gain) of the kernel k: arg_size is 8, not 4"));

  setArguments(kernel, buffer, Local{4});
  EXPECT_EQ(tryLaunch(kernel, {1}), CL_INVALID_KERNEL_ARGS);
  EXPECT_THAT(lastError(), HasSubstr("(gain) of the kernel k is not set"));
  setArguments(kernel, buffer, Local{SIZE_MAX}, 1.0F);
  EXPECT_EQ(tryLaunch(kernel, {1}), CL_OUT_OF_RESOURCES);
  setArguments(kernel, buffer, Local{4});
  CHECK_CL(clReleaseMemObject(buffer));
  EXPECT_EQ(tryLaunch(kernel, {1}), CL_INVALID_KERNEL_ARGS);
  EXPECT_THAT(lastError(), HasSubstr("has been released"));
}

TEST_P(Kernels, KeepLocalArgumentsApartAndAligned) {
  cl_mem out = upload(Ints(4 * 50));
  cl_kernel kernel = makeKernel(R"(
      kernel void k(global int* o, local char* a, local int16* b) {
        local char own[5];
        int me = get_local_id(0);
        own[me] = 1; a[me] = 20; b[me] = 300;
        barrier(CLK_LOCAL_MEM_FENCE);
        o[get_global_id(0)] = own[3 - me] + a[3 - me] + b[3 - me].sf + (size_t)b % 64;
      })",
                                out, Local{7}, Local{256});
  EXPECT_GE(info<cl_ulong>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE),
            268U);
  launch(kernel, {200}, {4});
  EXPECT_EQ(read(out), Ints(200, 321));
}

TEST_P(Kernels, DescribeTheirArguments) {
  const char* source = "kernel void k(global const float4* restrict in, constant uint* "
                       "table, write_only image2d_t out) {}";
  EXPECT_EQ(clGetKernelArgInfo(makeKernel(source), 0, CL_KERNEL_ARG_NAME, 0, nullptr, nullptr),
            CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
  cl_kernel kernel = make(clCreateKernel, build(source, "-cl-kernel-arg-info"), "k");
  auto number = [&](cl_uint index, cl_uint name) {
    return info<cl_uint>(clGetKernelArgInfo, kernel, index, name);
  };
  EXPECT_EQ(info<std::string>(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_NAME), "in");
  EXPECT_EQ(info<std::string>(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME), "float4*");
  EXPECT_EQ(info<cl_bitfield>(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER),
            cl_bitfield{CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT});
  EXPECT_EQ(number(1, CL_KERNEL_ARG_ADDRESS_QUALIFIER), cl_uint{CL_KERNEL_ARG_ADDRESS_CONSTANT});
  EXPECT_EQ(number(2, CL_KERNEL_ARG_ACCESS_QUALIFIER), cl_uint{CL_KERNEL_ARG_ACCESS_WRITE_ONLY});
}

TEST_P(Kernels, PrintBeforeTheirEventCompletes) {
  cl_kernel kernel = makeKernel(R"(kernel void k(int n) { printf("n is %d\n", n); })", 42);
  testing::internal::CaptureStdout();
  launch(kernel, {2});
  clFinish(queue);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "n is 42\nn is 42\n");
}

TEST_P(Kernels, AndTheHostKeepTheirOwnFloatingPointModes) {
  cl_mem out = makeBuffer(4 << 16);
  cl_program program =
      build("kernel void k(global float* o, float a) { o[get_global_id(0)] = 1 + a; }",
            "-cl-denorms-are-zero");
  cl_kernel kernel = make(clCreateKernel, program, "k");
  setArguments(kernel, out, 0x1p-30F);
  const unsigned before = _mm_getcsr(), upward = _MM_MASK_MASK | _MM_ROUND_UP;
  _mm_setcsr(upward);
  launch(kernel, {1 << 16});
  clFinish(queue);
  const unsigned after = _mm_getcsr();
  _mm_setcsr(before);
  EXPECT_EQ(after & ~_MM_EXCEPT_MASK, upward);
  EXPECT_EQ(read<float>(out), std::vector<float>(1 << 16, 1));
}

TEST_P(Kernels, WithLargePrivateArraysRunFromAThreadWithASmallStack) {
  cl_mem out = upload(Ints(8));
  cl_kernel kernel = makeKernel(R"(
      kernel void k(global int* o, int step) {
        int table[65536], me = get_global_id(0);
        for (int i = 0; i < 65536; ++i) table[i * step % 65536] = i;
        o[me] = table[me * step];
      })",
                                out, 7);
  std::function<void()> body = [&] {
    EXPECT_EQ(tryLaunch(kernel, {8}), CL_SUCCESS);
    clFinish(queue);
  };
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 128 << 10);
  pthread_t thread;
  auto call = [](void* function) -> void* {
    return (*static_cast<std::function<void()>*>(function))(), nullptr;
  };
  ASSERT_EQ(pthread_create(&thread, &small, call, &body), 0);
  pthread_join(thread, nullptr);
  EXPECT_EQ(read(out), iota(8));
}

TEST_P(Kernels, WithMorePrivateMemoryThanTheDeviceHasAreRefused) {
  cl_kernel kernel = makeKernel(R"(
      kernel void k(global int* o) { volatile int table[400000000]; table[o[0]] = 1; o[1] = table[o[2]]; })",
                                upload(Ints(3)));
  EXPECT_EQ(tryLaunch(kernel, {1}), CL_OUT_OF_RESOURCES);
  EXPECT_THAT(lastError(), HasSubstr("private memory"));
}

TEST_P(Kernels, MayBeFunctionsOfTheHost) {
  const auto kinds = info<cl_bitfield>(clGetDeviceInfo, device, CL_DEVICE_EXECUTION_CAPABILITIES);
  if (!(kinds & CL_EXEC_NATIVE_KERNEL)) GTEST_SKIP() << "the device runs no native kernels";
  struct Arguments {
    cl_int value;
    void* data;
  };
  cl_mem buffer = upload(Ints{1, 2});
  Arguments arguments{40, buffer};
  const void* place = &arguments.data;
  auto add = [](void* given) {
    auto [value, data] = *static_cast<Arguments*>(given);
    static_cast<cl_int*>(data)[1] += value;
  };
  CHECK_CL(clEnqueueNativeKernel(queue, add, &arguments, sizeof arguments, 1, &buffer, &place, 0,
                                 nullptr, nullptr));
  arguments.value = 0;
  EXPECT_EQ(read(buffer), (Ints{1, 42}));
  place = &arguments + 1;
  EXPECT_EQ(clEnqueueNativeKernel(queue, add, &arguments, sizeof arguments, 1, &buffer, &place, 0,
                                  nullptr, nullptr),
            CL_INVALID_VALUE);
}

TEST(NativeKernels, OfTwoQueuesRunAtTheSameTime) {
  Session session(findDevice("cpu"));
  std::atomic<int> arrived = 0, *counter = &arrived;
  auto meet = [](void* given) {
    std::atomic<int>& count = **static_cast<std::atomic<int>**>(given);
    for (++count; count < 2;) std::this_thread::yield();
  };
  const cl_command_queue queues[] = {session.queue, session.makeQueue()};
  for (cl_command_queue queue : queues)
    CHECK_CL(clEnqueueNativeKernel(queue, meet, &counter, sizeof counter, 0, nullptr, nullptr, 0,
                                   nullptr, nullptr));
  for (cl_command_queue queue : queues) CHECK_CL(clFinish(queue));
  EXPECT_EQ(arrived, 2);
}

} // namespace
} // namespace cruller::test
