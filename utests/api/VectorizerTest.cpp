// What the CPU's vectorised code assumes, put to the test where the assumption is false.
#include "Fixture.h"

#include <sys/mman.h>

namespace cruller::test {
namespace {

class Vectorised : public testing::Test, public Session {
protected:
  void SetUp() override { open({findDevice("cpu")}); }
};

TEST_F(Vectorised, SumsInMemoryWhenArgumentsOverlap) {
  cl_kernel kernel = makeKernel(R"(
      kernel void k(global int* sum, global const int* term, int n) {
        size_t i = get_global_id(0);
        for (int round = 0; round < n; round++) sum[i] += term[i];
      })");
  cl_mem ones = upload(Ints(1000, 1)), sums = upload(Ints(1000, 1));
  setArguments(kernel, sums, ones, 10);
  launch(kernel, {1000});
  EXPECT_EQ(read(sums), Ints(1000, 11));
  setArguments(kernel, ones, ones, 10);
  launch(kernel, {1000});
  EXPECT_EQ(read(ones), Ints(1000, 1024));
}

TEST_F(Vectorised, FollowsAnIndexThatWrapsInsideAHugeBuffer) {
  const size_t size = size_t{1} << 32;
  if (info<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) < size + 4096)
    GTEST_SKIP() << "the machine has too little memory";
  cl_mem ring = makeBuffer(size + 4096);
  launch(makeKernel(R"(
      kernel void k(global uchar* ring, uint start) {
        uint i = get_global_id(0);
        ring[start + i] = i;
      })",
                    ring, cl_uint{0xffffffed}),
         {256});

  std::vector<cl_uchar> found(256), expected(256);
  std::iota(expected.begin(), expected.end(), 0);
  CHECK_CL(
      clEnqueueReadBuffer(queue, ring, CL_TRUE, size - 19, 19, found.data(), 0, nullptr, nullptr));
  CHECK_CL(clEnqueueReadBuffer(queue, ring, CL_TRUE, 0, 237, &found[19], 0, nullptr, nullptr));
  EXPECT_EQ(found, expected);

  // An index past 2^31 is not a negative one, under a mask either.
  launch(makeKernel(R"(
      kernel void k(global uchar* ring, uint start) {
        uint i = get_global_id(0);
        if (i != 0) ring[start + i] = i;
      })",
                    ring, cl_uint{0x90000000}),
         {256});
  CHECK_CL(
      clEnqueueReadBuffer(queue, ring, CL_TRUE, 0x90000001, 255, &found[1], 0, nullptr, nullptr));
  EXPECT_EQ(found, expected);
}

TEST_F(Vectorised, ReadsNoPageForInactiveLanes) {
  const size_t page = 4096;
  auto* pages =
      static_cast<char*>(mmap(nullptr, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages + page, page, PROT_READ | PROT_WRITE), 0);
  std::fill_n(pages + page, page, 7);
  cl_mem bytes = makeBuffer(page, CL_MEM_USE_HOST_PTR, pages + page);
  const size_t margin = 99;
  Ints expected(page + 2 * margin);
  std::fill_n(&expected[margin], page, 7);
  cl_mem wanted = upload(expected), out = makeBuffer(expected.size() * sizeof(cl_int));
  launch(makeKernel(R"(
      kernel void k(global const char* bytes, global const int* wanted, global int* out, int from) {
        int i = get_global_id(0);
        out[i] = wanted[i] ? bytes[i - from] : 0;
      })",
                    bytes, wanted, out, cl_int{margin}),
         {expected.size()});
  EXPECT_EQ(read(out), expected);
}

TEST_F(Vectorised, FillsAnOutputLargerThanTheCacheAtAnyAlignment) {
  const size_t count = 9'000'001;
  cl_mem out = makeBuffer(count * sizeof(cl_int));
  cl_kernel kernel = makeKernel(
      "kernel void k(global int* o, int step) { o[get_global_id(0)] = get_global_id(0) * step; }");
  setArguments(kernel, out, 0);
  launch(kernel, {count});
  EXPECT_TRUE(read(out) == Ints(count));
  setArguments(kernel, out, 1);
  launch(kernel, {count - 1}, {}, {1});
  EXPECT_TRUE(read(out) == iota(count));
}

TEST_F(Vectorised, LeavesReturnedWorkItemsOutOfLaterRegions) {
  cl_mem out = upload(Ints(128, -1));
  launch(makeKernel(R"(
      kernel void k(global int* o, int n) {
        local int shared[64];
        int i = get_global_id(0), lid = get_local_id(0);
        if (i >= n) return;
        shared[lid] = i;
        barrier(CLK_LOCAL_MEM_FENCE);
        o[i] = shared[0] + lid;
      })",
                    out, 100),
         {128}, {64});
  Ints expected = iota(100);
  expected.resize(128, -1);
  EXPECT_EQ(read(out), expected);
}

TEST_F(Vectorised, TakesTurnsAtASpinLock) {
  for (std::string acquire :
       {"while (atomic_cmpxchg(lock, 0, 1) != 0) {}", "while (atomic_or(lock, 1)) lock[2] = 0;",
        "int old; do old = *lock & ~1; while (atomic_cmpxchg(lock, old, old | 1) != old);"}) {
    cl_mem lock = upload(Ints{0, 0, 0});
    launch(makeKernel("kernel void k(volatile global int* lock) {" + acquire +
                          "lock[1]++; atomic_xchg(lock, 0); }",
                      lock),
           {500});
    EXPECT_EQ(read(lock), (Ints{0, 500, 0})) << acquire;
  }
}

TEST_F(Vectorised, TakesTurnsAtASemaphore) {
  cl_mem state = upload(Ints{1, 0});
  launch(makeKernel(R"(kernel void k(volatile global int* state) {
                         while (atomic_dec(state) <= 0) atomic_inc(state);
                         state[1]++;
                         atomic_inc(state);
                       })",
                    state),
         {32}, {32});
  EXPECT_EQ(read(state), (Ints{1, 32}));
}

TEST(Remarks, SayWhyInTheDriversLogAndNotInTheBuildLog) {
  const char* spinLock = "kernel void k(global int* lock) { while (atomic_xchg(lock, 1)) {} }";
  EXPECT_IN_NEW_PROCESS("k: not vectorised: this loop may wait for another work-item", {
    setenv("CRULLER_LOG_LEVEL", "info", 1);
    setenv("CRULLER_LOG_MASK", "build", 1);
    setenv("CRULLER_CACHE", "off", 1);
    Session session(findDevice("cpu"));
    EXPECT_EQ(info<std::string>(clGetProgramBuildInfo, session.build(spinLock), session.device,
                                CL_PROGRAM_BUILD_LOG),
              "");
  });
}

} // namespace
} // namespace cruller::test
