// Kinds of valid kernel that compilers for OpenCL are known to get wrong.
#include "Fixture.h"

namespace cruller::test {
namespace {

DEVICE_SUITE(Pitfalls);

TEST_P(Pitfalls, BarriersInASwitchAndBeforeAnUnevenEnd) {
  cl_mem out = upload(Ints(10));
  launch(makeKernel(R"(
      int fromNext(local int* ring, int value) {
        ring[get_local_id(0)] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        value = ring[(get_local_id(0) + 1) % 5];
        barrier(CLK_LOCAL_MEM_FENCE);
        return value;
      }
      kernel void k(global int* o, int shared) {
        local int ring[5];
        int value = get_local_id(0);
        for (int turn = 0; turn < shared + get_local_id(0) % 2; ++turn)
          switch (turn < shared ? get_group_id(0) : 2) {
          case 0: value = fromNext(ring, value);
          case 1: value = fromNext(ring, value); break;
          default: value += 10;
          }
        o[get_global_id(0)] = value;
      })",
                    out, 2),
         {10}, {5});
  EXPECT_EQ(read(out), (Ints{4, 10, 1, 12, 3, 2, 13, 4, 10, 1}));
}

TEST_P(Pitfalls, PrivateArraysCrossABarrierInTheLargestGroup) {
  cl_kernel kernel = makeKernel(R"(
      kernel void k(global int* o, int odd) {
        int own[4096];
        for (int i = 0; i < 4096; i += 64) own[i * odd % 4096] = get_global_id(0) + i;
        barrier(CLK_GLOBAL_MEM_FENCE);
        o[get_global_id(0)] = own[64 * odd] - 64;
      })");
  const auto most =
      info<size_t>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
  cl_mem out = upload(Ints(most));
  setArguments(kernel, out, 3);
  launch(kernel, {most}, {most});
  EXPECT_EQ(read(out), iota(most));
}

TEST_P(Pitfalls, OddlyLaidOutValuesLeaveTheirNeighboursInPlace) {
  struct [[gnu::packed]] Packed {
    cl_char a;
    cl_long b;
  };
  struct Padded {
    cl_char a;
    cl_long3 b;
  };
  cl_mem out = upload(Ints(6));
  launch(makeKernel(R"(
      typedef struct __attribute__((packed)) { char a; long b; } Packed;
      typedef struct { char a; long3 b; } Padded;
      typedef union { float f; } Single;
      kernel void k(char3 c, Packed p, Padded q, Single s, short3 h, global int* o) {
        o[0] = c.z, o[1] = p.b, o[2] = q.a, o[3] = q.b.z, o[4] = s.f, o[5] = h.z;
      })",
                    cl_char3{{9, 9, 0}}, Packed{9, 1}, Padded{2, {{9, 9, 3}}}, 4.0F,
                    cl_short3{{9, 9, 5}}, out),
         {1});
  EXPECT_EQ(read(out), iota(6));
}

TEST_P(Pitfalls, NamesOfTheCLibraryAreThePrograms) {
  const std::string source = R"(
      constant int memset[] = {30, 40};
      __attribute__((noinline)) float fmaf(float x) { return 200; }
      __attribute__((noinline)) int memcpy(int x) { return 1000; }
      kernel void exit(global int* o) {
        int zeros[500] = {0};
        zeros[*o] = memset[*o];
        *o = zeros[1] + zeros[2] + fmaf(0) + fma((float)*o, 2, 3) + memcpy(0);
      })";
  for (const char* options : {"", "-debug"}) {
    cl_mem out = upload(Ints{1});
    cl_kernel kernel = make(clCreateKernel, build(source, options), "exit");
    setArguments(kernel, out);
    launch(kernel, {1});
    EXPECT_EQ(read(out), Ints{1245}) << options;
  }
}

TEST_P(Pitfalls, DivisionsWithoutAResultSpoilNoOthers) {
  cl_mem out = upload(Ints(33)), spoilt = makeBuffer(33 * sizeof(cl_long));
  launch(makeKernel(R"(
      kernel void k(global int* o, global long* spoilt, long least) {
        long i = get_global_id(0), divisor = i % 3 - 1;
        long2 both = (long2)(least, 6 * i) / (long2)(divisor, 6);
        spoilt[i] = both.x + least % divisor + (int)(least >> 32) / (int)divisor;
        o[i] = both.y;
      })",
                    out, spoilt, cl_long{CL_LONG_MIN}),
         {33});
  EXPECT_EQ(read(out), iota(33));
}

TEST_P(Pitfalls, IdsMayNeedMoreThan32Bits) {
  using Ids = std::vector<cl_ulong>;
  cl_mem out = upload(Ids(2));
  cl_kernel kernel = makeKernel(R"(
      kernel void k(global ulong* o) {
        if (get_global_id(0) - get_global_offset(0) == get_global_size(0) - 1)
          o[0] = get_global_id(0), o[1] = get_group_id(0);
      })",
                                out);
  launch(kernel, {6}, {2}, {(size_t{1} << 32) - 3});
  EXPECT_EQ(read<cl_ulong>(out), (Ids{(size_t{1} << 32) + 2, 2}));
  launch(kernel, {(size_t{1} << 31) + 256}, {256});
  EXPECT_EQ(read<cl_ulong>(out), (Ids{(size_t{1} << 31) + 255, 1 << 23}));
}

} // namespace
} // namespace cruller::test
