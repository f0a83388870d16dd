// What only a device with its own memory and its own streams can get wrong.
#include "Fixture.h"

#include <CL/cl_ext.h>

#include <climits>
#include <numeric>
#include <thread>

namespace cruller::test {
namespace {

using testing::Each;
using testing::HasSubstr;

class Gpu : public testing::Test, public Session {
protected:
  void SetUp() override {
    if (!findDevice("cuda")) GTEST_SKIP() << "no cuda device";
    open({findDevice("cuda")});
  }
};

DEVICE_SUITE(Streams);

TEST_P(Streams, MoveLargeOddSizedBlocks) {
  const Ints values = iota(9'000'001);
  cl_mem buffer = makeBuffer(values.size() * sizeof(cl_int));
  CHECK_CL(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, values.size() * sizeof(cl_int),
                                values.data(), 0, nullptr, nullptr));
  EXPECT_TRUE(read(buffer) == values);
}

TEST_P(Streams, WriteWhatAnEarlierReadHasYetToBring) {
  for (size_t count : {16, 1 << 20}) {
    cl_mem from = upload(iota(count)), to = upload(Ints(count));
    Ints host(count, -1);
    const size_t size = count * sizeof(cl_int);
    CHECK_CL(clEnqueueReadBuffer(queue, from, CL_FALSE, 0, size, host.data(), 0, nullptr, nullptr));
    CHECK_CL(clEnqueueWriteBuffer(queue, to, CL_FALSE, 0, size, host.data(), 0, nullptr, nullptr));
    launch(makeKernel("kernel void k(global int* a) { a[get_global_id(0)] += 1; }", to), {count});
    Ints expected(count);
    std::iota(expected.begin(), expected.end(), 1);
    EXPECT_TRUE(read(to) == expected);
  }
}

TEST_P(Streams, CompleteCommandsThatNobodyWaitsFor) {
  cl_kernel kernel = makeKernel("kernel void k(global int* a) { *a = 1; }", upload(Ints{0}));
  const size_t one = 1;
  cl_event event = nullptr;
  CHECK_CL(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, nullptr, 0, nullptr, &event));
  CHECK_CL(clFlush(queue));
  cl_int status = CL_QUEUED;
  for (own(event); status > CL_COMPLETE; std::this_thread::yield())
    status = info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  EXPECT_EQ(status, CL_COMPLETE);
}

TEST_P(Streams, KeepAChainAcrossQueuesInOrder) {
  constexpr size_t count = 1 << 16;
  cl_mem buffer = upload(Ints(count));
  cl_kernel kernel = makeKernel("kernel void k(global int* a, int n) { a += get_global_id(0); "
                                "*a = *a == n ? n + 1 : -1; }");
  cl_command_queue queues[] = {queue, makeQueue(), makeQueue(CL_QUEUE_PROFILING_ENABLE)};
  std::vector<cl_event> chain;
  Ints host(count);
  for (int step = 0, launches = 0; step < 400; ++step) {
    cl_event next = nullptr;
    const cl_event* last = step ? &chain.back() : nullptr;
    if (step % 20 == 7) {
      CHECK_CL(clEnqueueReadBuffer(queues[step % 3], buffer, CL_FALSE, 0, sizeof(cl_int) * count,
                                   host.data(), 1, last, &next));
    } else {
      setArguments(kernel, buffer, launches++);
      CHECK_CL(clEnqueueNDRangeKernel(queues[step % 3], kernel, 1, nullptr, &count, nullptr,
                                      step != 0, last, &next));
    }
    chain.push_back(own(next));
  }
  CHECK_CL(clWaitForEvents(1, &chain.back()));
  for (cl_event event : chain)
    EXPECT_EQ(info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_COMPLETE);
  EXPECT_TRUE(host == Ints(count, 368));
  EXPECT_TRUE(read(buffer) == Ints(count, 380));
}

TEST_P(Streams, KeepABurstOfUnlikeLaunchesInOrder) {
  cl_mem cells = upload(Ints(300, 1));
  std::vector<cl_uint> expected(300, 1);
  const char* source = R"(
    kernel void add(global uint* a, uint n) { a[get_global_id(0)] += n; }
    kernel void mix(global uint* a, uint n, local uint* tile) {
      int me = get_local_id(0);
      volatile uint spilled[600];
      spilled[n % 600] = 3;
      tile[me] = a[get_global_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      a[get_global_id(0)] = tile[me] * spilled[n % 600] ^ n;
    })";
  // Each round's program is gone before the next one's is launched.
  for (cl_uint count : {1003, 23, 9}) {
    cl_int code = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, &code);
    CHECK_CL(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
    cl_kernel add = clCreateKernel(program, "add", &code),
              mix = clCreateKernel(program, "mix", &code);
    auto sizeOf = [](cl_uint n) -> size_t {
      return n % 3 == 1 ? 3 * (1 + n % 100) : 1 + n * 7 % 300;
    };
    for (cl_uint n = 0; n < count; ++n) {
      n % 3 == 1 ? setArguments(mix, cells, n, Local{4 * sizeOf(n)}) : setArguments(add, cells, n);
      n % 3 == 1 ? launch(mix, {sizeOf(n)}, {sizeOf(n) / 3}) : launch(add, {sizeOf(n)});
    }
    for (cl_uint n = 0; n < count; ++n)
      for (cl_uint& cell : std::span(expected).first(sizeOf(n)))
        cell = n % 3 == 1 ? cell * 3 ^ n : cell + n;
    EXPECT_EQ(read<cl_uint>(cells), expected);
    for (cl_kernel kernel : {add, mix}) CHECK_CL(clReleaseKernel(kernel));
    CHECK_CL(clReleaseProgram(program));
  }
}

TEST_P(Streams, SeeOneBufferThroughTwoArguments) {
  cl_mem buffer = upload(Ints{1});
  cl_kernel kernel = makeKernel(R"(
    kernel void k(global int* out, global const int* in, int rounds) {
      for (int i = 0; i < rounds; ++i) *out += *in;
    })",
                                buffer, buffer, 10);
  launch(kernel, {1});
  EXPECT_EQ(read(buffer), Ints{1024});
  setArguments(kernel, buffer, upload(Ints{1}));
  launch(kernel, {1});
  EXPECT_EQ(read(buffer), Ints{1034});
}

TEST_P(Streams, SeeWritesThroughAnArgumentThatIsConst) {
  cl_mem buffer = upload(Ints{1});
  launch(makeKernel(R"(
    kernel void k(global const int* out, global const int* in, int rounds) {
      for (int i = 0; i < rounds; ++i) *(global int*)out += *in;
    })",
                    buffer, buffer, 10),
         {1});
  EXPECT_EQ(read(buffer), Ints{1024});
}

TEST_P(Streams, ReadAndWriteSeparatePartsOfOneBuffer) {
  cl_mem buffer = upload(Ints{1, 2, 0, 0});
  launch(makeKernel(R"(
    kernel void k(global int* out, global const int* restrict a, global const int* restrict b) {
      size_t i = get_global_id(0);
      out[2 + i] = 10 * a[i] + b[1 - i];
    })",
                    buffer, buffer, buffer),
         {2});
  EXPECT_EQ(read(buffer), (Ints{1, 2, 12, 21}));
}

TEST_P(Streams, PassGlobalMemoryAcrossABarrier) {
  cl_mem buffer = upload(iota(128));
  launch(makeKernel(R"(
    kernel void k(global int* restrict a) {
      int me = get_local_id(0), sum = a[0];
      barrier(CLK_GLOBAL_MEM_FENCE);
      if (me == 127) a[0] = 1000;
      barrier(CLK_GLOBAL_MEM_FENCE);
      sum += a[0];
      barrier(CLK_GLOBAL_MEM_FENCE);
      a[me] = sum;
    })",
                    buffer),
         {128}, {128});
  EXPECT_THAT(read(buffer), Each(1000));
}

TEST_P(Streams, VisitPrimeAndVeryTallRangesOnce) {
  for (const auto& [global, local] :
       {std::pair<Sizes, Sizes>{{100'003, 1}, {}}, {{7, 1009}, {}}, {{2, 70'001}, {2, 1}}}) {
    for (std::string row : {"get_global_id(1) - 5", "get_group_id(1) * get_local_size(1) + "
                                                    "get_local_id(1) + get_local_size(2) - 1"}) {
      cl_mem hits = upload(Ints(global[0] * global[1]));
      launch(makeKernel("kernel void k(global int* hits) { atomic_inc(hits + (" + row +
                            ") * get_global_size(0) + get_global_id(0) - 3); }",
                        hits),
             global, local, {3, 5});
      EXPECT_TRUE(read(hits) == Ints(global[0] * global[1], 1)) << global[1] << " rows, by " << row;
    }
  }
}

TEST_P(Streams, MoveLargeRectangles) {
  constexpr size_t width = 1001, pitch = 1024, height = 700, depth = 3;
  const size_t origin[3] = {}, region[] = {width * sizeof(cl_int), height, depth};
  const Ints values = iota(width * height * depth);
  cl_mem buffer = upload(Ints(pitch * height * depth, -1));
  CHECK_CL(clEnqueueWriteBufferRect(queue, buffer, CL_FALSE, origin, origin, region,
                                    pitch * sizeof(cl_int), 0, 0, 0, values.data(), 0, nullptr,
                                    nullptr));
  Ints padded = read(buffer), back(values.size());
  EXPECT_EQ(padded[(2 * height + 5) * pitch + 7], values[(2 * height + 5) * width + 7]);
  EXPECT_EQ(std::erase(padded, -1), (pitch - width) * height * depth);
  CHECK_CL(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, origin, origin, region,
                                   pitch * sizeof(cl_int), 0, 0, 0, back.data(), 0, nullptr,
                                   nullptr));
  EXPECT_TRUE(padded == values && back == values);
}

TEST_P(Streams, DivideByArguments) {
  const Ints numbers{0,       1,           2,       3,       6,           7,           13,
                     14,      641,         1 << 16, 1 << 30, 0x7654'3210, INT_MAX - 1, INT_MAX,
                     INT_MIN, INT_MIN + 1, -1000,   -7,      -2,          -1};
  cl_mem in = upload(numbers), out = makeBuffer(numbers.size() * sizeof(cl_int4));
  cl_kernel kernel = makeKernel(R"(
    kernel void k(global int4* out, global int* in, int d) {
      int n = in[get_global_id(0)];
      out[get_global_id(0)] = (int4)(n / d, n % d, n / (uint)d, n % (uint)d);
    })");
  for (cl_int d : numbers) {
    if (d == 0) continue;
    Ints expected;
    for (int64_t n : numbers)
      for (int64_t result :
           {n / d, n % d, int64_t{cl_uint(n) / cl_uint(d)}, int64_t{cl_uint(n) % cl_uint(d)}})
        expected.push_back(static_cast<cl_int>(result));
    setArguments(kernel, out, in, d);
    launch(kernel, {numbers.size()});
    EXPECT_EQ(read(out), expected) << d;
  }
}

TEST_P(Streams, LoadNothingThatAConditionForbids) {
  cl_mem out = makeBuffer(64 * sizeof(cl_int));
  launch(makeKernel(R"(
    kernel void k(global int* out, global const int* in, global const int4* absent, global const char* bytes, long far) {
      local int tile[64];
      int me = get_local_id(0);
      tile[me] = in[me];
      if (far == 0) tile[me] = absent[me].y;
      if (me > 0) {
        if (me < 63) tile[me] += bytes[4 * me + (me == 0 || me == 63 ? far : 0)];
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      out[me] = tile[63 - me] + in[me];
    })",
                    out, upload(iota(64)), cl_mem{}, upload(Ints(64, -1)), cl_long{1} << 40),
         {64}, {64});
  Ints expected(64, 62);
  expected.front() = expected.back() = 63;
  EXPECT_EQ(read(out), expected);
}

TEST_F(Gpu, RunsEachKernelOfAProgramThatIsBuiltInParts) {
  constexpr int kernels = 4, steps = 300;
  std::string source = "constant int table[] = {1, 2, 3, 4};\n";
  for (int k = 0; k < kernels; ++k) {
    source += "kernel void k" + std::to_string(k) + "(global int* out, global const int* in) {";
    for (int step = 0; step < steps; ++step) source += "*out += table[*in & 3];";
    source += k == 0 ? "}\n" : "k0(out, in); *out += " + std::to_string(k) + "; }\n";
  }
  cl_program program = build(source);
  for (int k = 0; k < kernels; ++k) {
    cl_kernel kernel = make(clCreateKernel, program, ("k" + std::to_string(k)).c_str());
    const int rounds = k == 0 ? steps : 2 * steps;
    cl_mem apart = upload(Ints{0}), both = upload(Ints{3});
    setArguments(kernel, apart, upload(Ints{2}));
    launch(kernel, {1});
    setArguments(kernel, both, both);
    launch(kernel, {1});
    EXPECT_EQ(read(apart), Ints{3 * rounds + k});
    EXPECT_EQ(read(both), Ints{3 + 4 * rounds + k});
  }
}

TEST_F(Gpu, GivesAKernelAllLocalMemoryInOddPieces) {
  const auto all = info<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE);
  cl_mem out = upload(Ints{static_cast<cl_int>(all - 6)});
  launch(makeKernel(R"(
    kernel void k(global int* out, volatile local char* a, volatile local char* b, volatile local char* rest) {
      volatile local char own[3];
      own[2] = 1, *a = 2, *b = 4, rest[*out] = 8;
      *out = own[2] + *a + *b + rest[*out];
    })",
                    out, Local{1}, Local{1}, Local{all - 5}),
         {1}, {1});
  EXPECT_EQ(read(out), Ints{15});
}

TEST_P(Streams, TellNullFromTheStartOfLocalMemory) {
  cl_mem out = upload(Ints(4, -1));
  launch(makeKernel(R"(
    kernel void k(global int* out, local int* given) {
      local int own[2];
      local int* volatile pointers[] = {own, given, NULL, own + 1};
      out[get_global_id(0)] = pointers[get_global_id(0)] != NULL;
    })",
                    out, Local{4}),
         {4}, {4});
  EXPECT_EQ(read(out), (Ints{1, 1, 0, 1}));
}

TEST_F(Gpu, SharesAContextWithTheCpu) {
  Session both;
  both.open({findDevice("cpu"), device});
  cl_command_queue queues[] = {both.queue,
                               both.make(clCreateCommandQueue, both.context, device, 0)};
  cl_mem buffer = both.upload(Ints(1000, 1));
  cl_kernel kernel =
      both.makeKernel("kernel void k(global int* a) { a[get_global_id(0)] *= 3; }", buffer);
  const size_t count = 1000;
  cl_event last = nullptr;
  for (int round = 0; round < 6; ++round) {
    cl_event next = nullptr;
    CHECK_CL(clEnqueueNDRangeKernel(queues[round % 2], kernel, 1, nullptr, &count, nullptr,
                                    last != nullptr, last ? &last : nullptr, &next));
    last = both.own(next);
  }
  CHECK_CL(clWaitForEvents(1, &last));
  EXPECT_THAT(both.read(buffer), Each(729));
}

TEST_F(Gpu, SharesVirtualMemoryWithTheCpu) {
  Session both;
  both.open({findDevice("cpu"), device});
  cl_command_queue queues[] = {both.queue,
                               both.make(clCreateCommandQueue, both.context, device, 0)};
  const size_t count = 1000, size = count * sizeof(cl_int);
  const cl_int one = 1;
  void* data = clSVMAlloc(both.context, 0, size, 0);
  CHECK_CL(clEnqueueSVMMemFill(queues[1], data, &one, sizeof one, size, 0, nullptr, nullptr));
  cl_kernel kernel = both.makeKernel("kernel void k(global int* a) { a[get_global_id(0)] *= 3; }");
  CHECK_CL(clSetKernelArgSVMPointer(kernel, 0, data));
  for (int round = 1; round <= 4; ++round) {
    CHECK_CL(clEnqueueNDRangeKernel(queues[round % 2], kernel, 1, nullptr, &count, nullptr, 0,
                                    nullptr, nullptr));
    CHECK_CL(clFinish(queues[round % 2]));
  }
  Ints host(count);
  CHECK_CL(clEnqueueSVMMemcpy(queues[1], CL_TRUE, host.data(), data, size, 0, nullptr, nullptr));
  EXPECT_THAT(host, Each(81));
  clSVMFree(both.context, data);
}

TEST_F(Gpu, RebuildsTheCpusBinary) {
  Session cpu(findDevice("cpu"));
  cl_program built = cpu.build("kernel void k(global int* a) { *a = 41; }");
  std::vector<unsigned char> file(info<size_t>(clGetProgramInfo, built, CL_PROGRAM_BINARY_SIZES));
  const unsigned char* bytes = file.data();
  const size_t size = file.size();
  CHECK_CL(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr));
  cl_program program = make(clCreateProgramWithBinary, context, 1, &device, &size, &bytes, nullptr);
  CHECK_CL(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
  cl_kernel kernel = make(clCreateKernel, program, "k");
  cl_mem buffer = upload(Ints{0});
  setArguments(kernel, buffer);
  launch(kernel, {1});
  EXPECT_EQ(read(buffer), Ints{41});
}

TEST_F(Gpu, RunsTwoQueuesAtOnce) {
  // The first kernel ends only once the second has run, or else after some seconds.
  cl_mem flags = upload(Ints{0, 0});
  cl_kernel kernel = makeKernel(R"(
    kernel void k(volatile global int* flags, int waits) {
      if (!waits) atomic_xchg(flags, 1);
      for (int i = 0; waits && i < 20000000 && !flags[1]; ++i) flags[1] = atomic_add(flags, 0);
    })",
                                flags, 1);
  cl_command_queue first = queue, second = makeQueue();
  launch(kernel, {1});
  CHECK_CL(clFlush(first));
  setArguments(kernel, flags, 0);
  queue = second;
  launch(kernel, {1});
  CHECK_CL(clFinish(second));
  CHECK_CL(clFinish(first));
  EXPECT_EQ(read(flags), (Ints{1, 1}));
}

TEST_F(Gpu, TellsWhereItIs) {
  EXPECT_THAT(info<std::string>(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS),
              testing::AllOf(HasSubstr("cl_khr_pci_bus_info"), HasSubstr("cl_khr_device_uuid")));
  EXPECT_EQ(info<cl_device_pci_bus_info_khr>(clGetDeviceInfo, device, CL_DEVICE_PCI_BUS_INFO_KHR)
                .pci_function,
            0U);
  EXPECT_THAT(info<std::vector<cl_uchar>>(clGetDeviceInfo, device, CL_DEVICE_UUID_KHR),
              testing::AllOf(testing::SizeIs(CL_UUID_SIZE_KHR), testing::Not(Each(0))));
}

TEST_F(Gpu, ReportsExhaustedMemoryAndGoesOn) {
  const auto size = info<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  {
    Session greedy(device);
    cl_int status = CL_SUCCESS;
    for (int i = 0; i < 3 && status == CL_SUCCESS; ++i) {
      cl_event event = nullptr;
      status = clEnqueueFillBuffer(greedy.queue, greedy.makeBuffer(size), "", 1, 0, 4, 0, nullptr,
                                   &event);
      if (status != CL_SUCCESS) break;
      clWaitForEvents(1, &event);
      status = info<cl_int>(clGetEventInfo, greedy.own(event), CL_EVENT_COMMAND_EXECUTION_STATUS);
    }
    EXPECT_EQ(status, CL_MEM_OBJECT_ALLOCATION_FAILURE);
  }
  cl_mem buffer = upload(Ints{0});
  launch(makeKernel("kernel void k(global int* a) { *a = 3; }", buffer), {1});
  EXPECT_EQ(read(buffer), Ints{3});
}

// In a process of its own, since CUDA runs nothing after a fault.
TEST_F(Gpu, NamesTheKernelThatFaults) {
  auto fault = [&] {
    cl_kernel kernel = make(clCreateKernel, build(R"(
      kernel void stray(global int* a, long far) { a[far] = 1; })"),
                            "stray");
    setArguments(kernel, upload(Ints{0}), cl_long{1} << 40);
    const size_t one = 1;
    cl_event event = nullptr;
    CHECK_CL(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, nullptr, 0, nullptr, &event));
    // A call that fails would replace the message.
    while (info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE)
      std::this_thread::yield();
    std::cerr << lastError();
    const bool failed = clWaitForEvents(1, &event) == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    tryLaunch(kernel, {1});
    std::exit(failed && clFinish(queue) == CL_OUT_OF_RESOURCES ? 0 : 1);
  };
  EXPECT_EXIT(fault(), testing::ExitedWithCode(0), "in the kernel stray: an illegal memory access");
}

} // namespace
} // namespace cruller::test
