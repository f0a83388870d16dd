#include "Features.h"

namespace cruller::test {
namespace {

using testing::Each;

class Pipes : public DeviceTest {
protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (!IsSkipped()) SKIP_UNLESS(hasFeature(device, "__opencl_c_pipes"));
  }

  cl_mem makePipe(cl_uint capacity, cl_uint packetSize = sizeof(cl_int)) {
    return make(clCreatePipe, context, 0, packetSize, capacity, nullptr);
  }

  /// What each of `count` work-items reads, or -1.
  Ints drain(cl_mem pipe, size_t count) {
    cl_mem out = upload(Ints(count, -1));
    launch(makeKernel3(*this, R"(
      kernel void k(read_only pipe int in, global int* out) { read_pipe(in, out + get_global_id(0)); })",
                       pipe, out),
           {count});
    return read(out);
  }
};
INSTANTIATE_TEST_SUITE_P(, Pipes, testing::Values("cpu"), [](auto& info) { return info.param; });

constexpr char writeIds[] = R"(
  kernel void k(write_only pipe int out, global int* failures) {
    int id = get_global_id(0);
    if (write_pipe(out, &id) != 0) atomic_inc(failures);
  })";

TEST_P(Pipes, CarryEachPacketOnceAsTheyWrapAround) {
  cl_mem pipe = makePipe(1000), failures = upload(Ints{0});
  cl_kernel writer = makeKernel3(*this, writeIds, pipe, failures);
  for (int round = 0; round < 3; ++round) {
    launch(writer, {777});
    Ints packets = drain(pipe, 777);
    std::ranges::sort(packets);
    EXPECT_EQ(packets, iota(777));
  }
  EXPECT_EQ(read(failures), Ints{0});
}

TEST_P(Pipes, RefuseWhenFullAndWhenEmpty) {
  cl_mem pipe = makePipe(10), failures = upload(Ints{0}), counts = makeBuffer(8);
  launch(makeKernel3(*this, writeIds, pipe, failures), {100});
  launch(makeKernel3(*this, R"(
    kernel void k(pipe int p, global int* counts) {
      counts[0] = get_pipe_num_packets(p);
      counts[1] = get_pipe_max_packets(p) + is_valid_reserve_id(reserve_read_pipe(p, 11)) +
                  is_valid_reserve_id(CLK_NULL_RESERVE_ID);
    })",
                     pipe, counts),
         {1});
  EXPECT_EQ(read(failures), Ints{90});
  EXPECT_EQ(read(counts), (Ints{10, 10}));
  EXPECT_EQ(std::ranges::count(drain(pipe, 25), -1), 15);
}

TEST_P(Pipes, KeepAReservationInOnePiece) {
  cl_mem pipe = makePipe(240), out = makeBuffer(240 * sizeof(cl_int));
  for (std::string scope : {"", "sub_group_", "work_group_"}) {
    const std::string names =
        "#define CALL(name) " + (scope.empty() ? "name" : scope + "##name") + "\n" +
        (scope.empty() ? "#define RANK 0\n#define SIZE 1\n"
         : scope == "sub_group_"
             ? "#define RANK get_sub_group_local_id()\n"
               "#define SIZE get_sub_group_size()\n"
             : "#define RANK get_local_id(0)\n#define SIZE get_local_size(0)\n");
    launch(makeKernel3(*this, names + R"(
      kernel void k(write_only pipe int out) {
        reserve_id_t id = CALL(reserve_write_pipe)(out, 2 * SIZE);
        for (int n = 1; n >= 0; --n) {
          int place = 2 * RANK + n;
          write_pipe(out, id, place, &place);
        }
        CALL(commit_write_pipe)(out, id);
      })",
                       pipe),
           {96}, {48});
    launch(makeKernel3(*this, names + R"(
      kernel void k(read_only pipe int in, global int* out) {
        reserve_id_t id = CALL(reserve_read_pipe)(in, 2 * SIZE);
        int even = -9, odd = -9;
        read_pipe(in, id, 2 * RANK, &even);
        read_pipe(in, id, 2 * RANK + 1, &odd);
        CALL(commit_read_pipe)(in, id);
        out[get_global_id(0)] = even == 2 * RANK && odd == even + 1;
      })",
                       pipe, out),
           {96}, {48});
    Ints matches = read(out);
    matches.resize(96);
    EXPECT_THAT(matches, Each(1)) << scope;
  }
}

TEST_P(Pipes, AGroupOfSeveralRowsReservesOnce) {
  cl_mem pipe = makePipe(100);
  launch(makeKernel3(*this, R"(
    kernel void k(write_only pipe int out) {
      int place = get_local_linear_id();
      reserve_id_t id = work_group_reserve_write_pipe(out, 30);
      write_pipe(out, id, place, &place);
      work_group_commit_write_pipe(out, id);
    })",
                     pipe),
         {5, 3, 2}, {5, 3, 2});
  Ints packets = drain(pipe, 30);
  std::ranges::sort(packets);
  EXPECT_EQ(packets, iota(30));
}

TEST_P(Pipes, CarryStructures) {
  cl_mem pipe = makePipe(50, 32), out = makeBuffer(50 * sizeof(cl_int));
  const std::string type = "typedef struct { char tag; float4 values; } Packet;";
  launch(makeKernel3(*this, type + R"(
    kernel void k(write_only pipe Packet out) {
      Packet packet = {get_global_id(0), (float4)(1, 2, 3, get_global_id(0))};
      write_pipe(out, &packet);
    })",
                     pipe),
         {50});
  launch(makeKernel3(*this, type + R"(
    kernel void k(pipe Packet in, global int* out) {
      Packet packet;
      if (read_pipe(in, &packet) == 0) out[packet.tag] = packet.values.w + packet.values.x - 1;
    })",
                     pipe, out),
         {50});
  EXPECT_EQ(read(out), iota(50));
}

TEST_P(Pipes, ConnectKernelsThatRunAtTheSameTime) {
  cl_mem pipe = makePipe(256), sum = upload(Ints{0});
  cl_kernel producer = makeKernel3(*this, R"(
    kernel void k(write_only pipe int out) {
      for (int n = 0; n < 2000; ++n) while (write_pipe(out, &n) != 0) {}
    })",
                                   pipe);
  cl_kernel consumer = makeKernel3(*this, R"(
    kernel void k(read_only pipe int in, global int* inOrder) {
      for (int n = 0, packet; n < 2000; ++n) {
        while (read_pipe(in, &packet) != 0) {}
        *inOrder += packet == n;
      }
    })",
                                   pipe, sum);
  cl_command_queue other = makeQueue();
  const size_t one = 1;
  CHECK_CL(clEnqueueNDRangeKernel(other, producer, 1, nullptr, &one, &one, 0, nullptr, nullptr));
  CHECK_CL(clFlush(other));
  launch(consumer, {1});
  EXPECT_EQ(read(sum), Ints{2000});
  CHECK_CL(clFinish(other));
}

TEST_P(Pipes, RefusePacketsThatAreTooLarge) {
  cl_mem failures = upload(Ints{0});
  launch(makeKernel3(*this, writeIds, makePipe(8, 1), failures), {8});
  EXPECT_EQ(read(failures), Ints{8});
}

TEST_P(Pipes, AreCheckedAndDescribed) {
  EXPECT_EQ(errorOf(clCreatePipe, context, CL_MEM_READ_ONLY, 4, 4, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(errorOf(clCreatePipe, context, 0, 0, 4, nullptr), CL_INVALID_PIPE_SIZE);
  EXPECT_EQ(errorOf(clCreatePipe, context, 0, 4, 0, nullptr), CL_INVALID_PIPE_SIZE);
  EXPECT_EQ(errorOf(clCreatePipe, context, 0, 1 << 20, UINT32_MAX, nullptr),
            CL_MEM_OBJECT_ALLOCATION_FAILURE);

  cl_mem pipe = makePipe(7, 12), buffer = makeBuffer(4);
  EXPECT_EQ(info<cl_uint>(clGetPipeInfo, pipe, CL_PIPE_PACKET_SIZE), 12U);
  EXPECT_EQ(info<cl_uint>(clGetPipeInfo, pipe, CL_PIPE_MAX_PACKETS), 7U);
  EXPECT_EQ(info<cl_mem_object_type>(clGetMemObjectInfo, pipe, CL_MEM_TYPE), CL_MEM_OBJECT_PIPE);
  EXPECT_EQ(clGetImageInfo(pipe, CL_IMAGE_WIDTH, 0, nullptr, nullptr), CL_INVALID_MEM_OBJECT);

  cl_kernel kernel =
      make(clCreateKernel, build(writeIds, "-cl-std=CL2.0 -cl-kernel-arg-info"), "k");
  EXPECT_EQ(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clSetKernelArg(kernel, 1, sizeof pipe, &pipe), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(info<cl_bitfield>(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER),
            CL_KERNEL_ARG_TYPE_PIPE);
}

} // namespace
} // namespace cruller::test
