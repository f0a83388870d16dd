// Kernels that enqueue kernels.
#include "Features.h"

namespace cruller::test {
namespace {

using testing::Each;
using testing::HasSubstr;

constexpr cl_queue_properties onDevice =
    CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

class Enqueue : public DeviceTest {
protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (IsSkipped()) return;
    SKIP_UNLESS(hasFeature(device, "__opencl_c_device_enqueue"));
    defaultQueue = makeDeviceQueue(onDevice | CL_QUEUE_ON_DEVICE_DEFAULT);
  }

  cl_command_queue makeDeviceQueue(cl_queue_properties bits, cl_queue_properties size = 1 << 20) {
    const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, bits, CL_QUEUE_SIZE, size, 0};
    return make(clCreateCommandQueueWithProperties, context, device, list);
  }

  cl_kernel kernelOf(const std::string& source, const auto&... arguments) {
    return makeKernel3(*this,
                       "#define ENQUEUE(...) enqueue_kernel(get_default_queue(), "
                       "CLK_ENQUEUE_FLAGS_NO_WAIT, __VA_ARGS__)\n" +
                           source,
                       arguments...);
  }

  /// Of one work-item, once it is over.
  cl_event run(cl_kernel kernel, cl_command_queue on) {
    const size_t one = 1;
    cl_event event = nullptr;
    CHECK_CL(clEnqueueNDRangeKernel(on, kernel, 1, nullptr, &one, &one, 0, nullptr, &event));
    clFinish(on);
    return own(event);
  }

  cl_command_queue defaultQueue = nullptr;
};
INSTANTIATE_TEST_SUITE_P(, Enqueue, testing::Values("cpu"), [](auto& info) { return info.param; });

TEST_P(Enqueue, EachWorkItemHasItsOwnChild) {
  cl_mem out = upload(Ints(100 * 37));
  launch(kernelOf(R"(
    kernel void k(global int* out) {
      global int* row = out + 37 * get_global_id(0);
      int first = 37 * get_global_id(0);
      ENQUEUE(ndrange_1D(37), ^{ row[get_global_id(0)] += first + get_global_id(0); });
    })",
                  out),
         {100});
  EXPECT_EQ(read(out), iota(100 * 37));
}

TEST_P(Enqueue, IdenticalCallsAreAllMade) {
  cl_mem count = upload(Ints{0});
  launch(kernelOf("global int* total; kernel void k(global int* count) {"
                  "  if (get_global_id(0) == 0) total = count;"
                  "  ENQUEUE(ndrange_1D(3), ^{ atomic_inc(total); }); }",
                  count),
         {70});
  EXPECT_EQ(read(count), Ints{210});
}

TEST_P(Enqueue, ABlockCapturesAnyType) {
  const cl_image_format format{CL_R, CL_SIGNED_INT32};
  cl_int pixel = 4000;
  cl_mem image = make(clCreateImage2D, context, CL_MEM_COPY_HOST_PTR, &format, 1, 1, 0, &pixel);
  cl_mem out = upload(Ints{0, 0}), table = upload(Ints{0, 20});
  launch(kernelOf(R"(
    typedef struct { char small; constant int* entry; long4 wide; } Mixed;
    global int counter = 50000;
    kernel void k(global int* out, constant int* table, read_only image2d_t image) {
      Mixed mixed = {1, table + 1, (long4)(300)};
      int *end = out + 2, *variable = &counter, *none = 0;
      void (^block)(void) = ^{
        end[-1] += mixed.small + *mixed.entry + mixed.wide.w + read_imagei(image, (int2)0).x +
                   *variable + (none != 0);
      };
      block();
      ENQUEUE(ndrange_1D(1), block);
    })",
                  out, table, image),
         {1});
  EXPECT_EQ(read(out), (Ints{0, 2 * 54321}));
}

TEST_P(Enqueue, ABlockCapturesAPipeBesideASystemPointer) {
  // One of them is likely to lie shortly before the pipe.
  static cl_int early;
  Ints late(1);
  cl_mem pipe = make(clCreatePipe, context, 0, 4, 9, nullptr);
  cl_kernel kernel = kernelOf(R"(
    kernel void k(write_only pipe int to, global int* a, global int* b) {
      ENQUEUE(ndrange_1D(1), ^{ *a = *b = get_pipe_max_packets(to); });
    })",
                              pipe);
  CHECK_CL(clSetKernelArgSVMPointer(kernel, 1, &early));
  CHECK_CL(clSetKernelArgSVMPointer(kernel, 2, late.data()));
  run(kernel, queue);
  EXPECT_EQ(early, 9);
  EXPECT_EQ(late, Ints{9});
}

TEST_P(Enqueue, ACapturedEndMayBeTheNextBuffersStart) {
  cl_mem whole = upload(Ints(1024, 1));
  auto half = [&](size_t origin) {
    const cl_buffer_region region{origin, 2048};
    return make(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  };
  cl_mem first = half(0), second = half(2048);
  launch(kernelOf(R"(
    kernel void k(global int* first, global int* second, int rounds) {
      global const int* end = first + 512;
      ENQUEUE(ndrange_1D(512), ^{
        int i = get_global_id(0);
        for (int round = 0; round < rounds; ++round) first[i] += end[i - 512];
      });
    })",
                  first, second, 5),
         {1});
  EXPECT_EQ(read(first), Ints(512, 32));
}

TEST_P(Enqueue, ChildrenHaveRangesAndLocalMemory) {
  cl_mem out = upload(Ints(5));
  launch(kernelOf(R"(
    kernel void k(global int* out) {
      size_t offset[] = {100, 200}, size[] = {10, 3}, group[] = {4, 3};
      void (^block)(local void*, local void*) = ^(local void* a, local void* b) {
        local int *ones = a, *twos = b;
        ones[get_local_linear_id()] = 1;
        twos[get_local_linear_id()] = 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_linear_id() != 0) return;
        for (int i = 0; i < get_local_size(0) * 3; ++i) out[get_group_id(0)] += ones[i] * twos[i];
        out[get_group_id(0)] += get_global_id(0) + get_global_id(1);
      };
      out[3] = ENQUEUE(ndrange_2D(offset, size, group), block, 48u, 48u);
      out[4] = get_kernel_work_group_size(block) >= 12 &&
               get_kernel_preferred_work_group_size_multiple(block) >= 1 &&
               get_kernel_sub_group_count_for_ndrange(ndrange_1D(80, 40), ^{}) ==
                   39 / get_kernel_max_sub_group_size_for_ndrange(ndrange_1D(80, 40), ^{}) + 1;
    })",
                  out),
         {1});
  EXPECT_EQ(read(out), (Ints{324, 328, 320, 0, 1}));
}

TEST_P(Enqueue, RecursionIsNotLimitedByTheQueue) {
  cl_mem steps = upload(Ints{0});
  cl_kernel kernel = kernelOf(R"(
    kernel void k(global int* steps, queue_t queue) {
      if (++*steps < 5000)
        enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ k(steps, queue); });
    })",
                              steps, makeDeviceQueue(onDevice, 256));
  launch(kernel, {1});
  EXPECT_EQ(read(steps), Ints{5000});
}

TEST_P(Enqueue, EventsOrderChildrenAndWaitForGrandchildren) {
  cl_mem digits = upload(Ints{0, 0});
  launch(kernelOf(R"(
    #define APPEND(digit) *digits = 10 * *digits + digit
    kernel void k(global int* digits) {
      clk_event_t gate = create_user_event(), first = CLK_NULL_EVENT, marker;
      digits[1] = is_valid_event(gate) && !is_valid_event(first) && first == CLK_NULL_EVENT &&
                  get_default_queue() != CLK_NULL_QUEUE;
      ENQUEUE(ndrange_1D(1), 1, &gate, &first, ^{
        APPEND(2);
        ENQUEUE(ndrange_1D(1), ^{ APPEND(3); });
      });
      enqueue_marker(get_default_queue(), 1, &first, &marker);
      ENQUEUE(ndrange_1D(1), 1, &marker, 0, ^{ APPEND(4); });
      ENQUEUE(ndrange_1D(1), ^{
        APPEND(1);
        set_user_event_status(gate, CL_COMPLETE);
        release_event(gate);
      });
      retain_event(first);
      release_event(first);
      release_event(first);
      release_event(marker);
      digits[1] += !is_valid_event(first);
    })",
                  digits),
         {1});
  EXPECT_EQ(read(digits), (Ints{1234, 2}));
}

TEST_P(Enqueue, ChildrenAreTimedAndPrint) {
  cl_mem times = makeBuffer(16);
  cl_kernel kernel = kernelOf(R"(
    kernel void k(global ulong* times) {
      clk_event_t event;
      ENQUEUE(ndrange_1D(1), 0, 0, &event, ^{ ENQUEUE(ndrange_1D(1), ^{ printf("deep\n"); }); });
      capture_event_profiling_info(event, CLK_PROFILING_COMMAND_EXEC_TIME, times);
      release_event(event);
    })",
                              times);
  testing::internal::CaptureStdout();
  cl_event event = run(kernel, makeQueue(CL_QUEUE_PROFILING_ENABLE));
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "deep\n");

  const auto child = read<cl_ulong>(times);
  auto time = [&](cl_profiling_info name) {
    return info<cl_ulong>(clGetEventProfilingInfo, event, name);
  };
  EXPECT_GT(child[0], 0U);
  EXPECT_GT(child[1], child[0]);
  EXPECT_GE(time(CL_PROFILING_COMMAND_COMPLETE) - time(CL_PROFILING_COMMAND_END), child[1]);
}

TEST_P(Enqueue, RefusalsSayWhyOnlyAfterTheOptionG) {
  const std::string source = R"(
    kernel void k(global int* codes, queue_t tiny) {
      queue_t queue = get_default_queue(), null = CLK_NULL_QUEUE;
      clk_event_t none = CLK_NULL_EVENT;
      codes[0] = enqueue_kernel(null, 0, ndrange_1D(1), ^{});
      codes[1] = enqueue_kernel(queue, 0, ndrange_1D(1 << 20, 1 << 20), ^{});
      codes[2] = enqueue_kernel(queue, 0, ndrange_1D(1), 1, &none, 0, ^{});
      codes[3] = enqueue_kernel(queue, 0, ndrange_1D(1), ^(local void* a) {}, 0u);
      codes[4] = enqueue_kernel(queue, 0, ndrange_1D(1), ^(local void* a) {}, 1u << 30);
      codes[5] = enqueue_marker(queue, 0, 0, &none);
      while ((codes[6] = enqueue_kernel(tiny, 0, ndrange_1D(1), ^{})) == 0) {}
    })";
  auto codesWith = [&](const char* options) {
    cl_mem codes = makeBuffer(7 * sizeof(cl_int));
    cl_kernel kernel = make(clCreateKernel, build(source, options), "k");
    setArguments(kernel, codes, makeDeviceQueue(onDevice, 1024));
    launch(kernel, {1});
    return read(codes);
  };
  EXPECT_THAT(codesWith("-cl-std=CL2.0"), Each(-101));
  EXPECT_EQ(codesWith("-cl-std=CL2.0 -g"), (Ints{-102, -160, -57, -51, -5, -57, -161}));
}

TEST_P(Enqueue, AChildThatCannotRunFailsTheHostsCommand) {
  cl_mem ran = upload(Ints{0});
  cl_kernel kernel = kernelOf(R"(
    kernel void k(global int* ran, int status) {
      clk_event_t gate = create_user_event();
      ENQUEUE(ndrange_1D(1), 1, &gate, 0, ^{ *ran = 1; });
      if (status) set_user_event_status(gate, status);
    })",
                              ran, -42);
  auto status = [&] {
    return info<cl_int>(clGetEventInfo, run(kernel, queue), CL_EVENT_COMMAND_EXECUTION_STATUS);
  };
  EXPECT_EQ(status(), -42);
  setArguments(kernel, ran, 0);
  EXPECT_EQ(status(), CL_OUT_OF_RESOURCES);
  EXPECT_THAT(read(ran), Each(0));
}

TEST_P(Enqueue, BlocksAreNoKernelsAndSurviveALink) {
  auto compile = [&](const std::string& name) {
    const std::string source =
        "static void add(global int* out) { enqueue_kernel("
        "get_default_queue(), 0, ndrange_1D(1), ^{ atomic_add(out, sizeof \"" +
        name + "\"); }); } kernel void " + name + "(global int* out) { add(out); }";
    const char* text = source.c_str();
    cl_program unit = make(clCreateProgramWithSource, context, 1, &text, nullptr);
    CHECK_CL(
        clCompileProgram(unit, 0, nullptr, "-cl-std=CL3.0", 0, nullptr, nullptr, nullptr, nullptr));
    return unit;
  };
  const cl_program units[] = {compile("a"), compile("longer")};
  cl_program program = make(clLinkProgram, context, 0, nullptr, "", 2, units, nullptr, nullptr);
  EXPECT_EQ(info<std::string>(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "a;longer");
  EXPECT_EQ(errorOf(clCreateKernel, program, "__add_block_invoke"), CL_INVALID_KERNEL_NAME);

  cl_mem sum = upload(Ints{0});
  for (const char* name : {"a", "longer"}) {
    cl_kernel kernel = make(clCreateKernel, program, name);
    setArguments(kernel, sum);
    launch(kernel, {1});
  }
  EXPECT_EQ(read(sum), Ints{2 + 7});
}

TEST_P(Enqueue, TheHostCanOnlyChooseAQueueOnTheDevice) {
  auto current = [&] {
    return info<cl_command_queue>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE_DEFAULT);
  };
  EXPECT_EQ(makeDeviceQueue(onDevice | CL_QUEUE_ON_DEVICE_DEFAULT), defaultQueue);
  EXPECT_EQ(info<cl_uint>(clGetCommandQueueInfo, defaultQueue, CL_QUEUE_SIZE), 1U << 20);
  EXPECT_EQ(clEnqueueBarrier(defaultQueue), CL_INVALID_COMMAND_QUEUE);
  EXPECT_THAT(lastError(), HasSubstr("on the device"));
  EXPECT_EQ(clSetDefaultDeviceCommandQueue(context, device, queue), CL_INVALID_COMMAND_QUEUE);
  EXPECT_EQ(clSetKernelArg(kernelOf("kernel void k(queue_t q) {}"), 0, sizeof queue, &queue),
            CL_INVALID_DEVICE_QUEUE);

  const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, onDevice, 0};
  cl_command_queue other = clCreateCommandQueueWithProperties(context, device, list, nullptr);
  CHECK_CL(clSetDefaultDeviceCommandQueue(context, device, other));
  EXPECT_EQ(current(), other);
  CHECK_CL(clReleaseCommandQueue(other));
  EXPECT_EQ(current(), nullptr);
}

} // namespace
} // namespace cruller::test
