// Atomic functions and asynchronous copies: the built-ins through which work-items cooperate.
#include "../api/Fixture.h"

#include <algorithm>

namespace cruller::test {
namespace {

DEVICE_SUITE(Cooperation);

TEST_P(Cooperation, AtomicsLoseNoUpdateAndRespectSigns) {
  cl_mem totals = upload(Ints{0, 0, 0, 0, -1, 0, 0});
  cl_mem wide = upload(std::vector<cl_long>{0});
  cl_mem tickets = makeBuffer(4096 * sizeof(cl_int));
  launch(makeKernel(R"(
    #pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
    kernel void k(global int* totals, global long* wide, global int* tickets) {
      int i = get_global_id(0);
      tickets[i] = atomic_inc(totals);
      atomic_sub(totals + 1, 3);
      atomic_min(totals + 2, 100 - i);
      atomic_max((global uint*)totals + 3, (uint)(100 - i));
      atomic_and(totals + 4, ~(1 << i % 16));
      atom_xor(totals + 5, i + 1);
      atomic_cmpxchg(totals + 6, 0, 7);
      atom_add(wide, 1L << 32);
    })",
                    totals, wide, tickets),
         {4096}, {64});
  EXPECT_EQ(read(totals), (Ints{4096, -3 * 4096, -3995, -1, -65536, 4096, 7}));
  EXPECT_EQ(read<cl_long>(wide)[0], 4096L << 32);
  Ints drawn = read(tickets);
  std::ranges::sort(drawn);
  EXPECT_EQ(drawn, iota(4096));
}

TEST_P(Cooperation, C11AtomicsCountThroughLocalMemory) {
  cl_mem total = upload(Ints{0});
  cl_kernel kernel = make(clCreateKernel,
                          build(R"(
    #define RELAXED memory_order_relaxed
    #define GROUP memory_scope_work_group
    kernel void k(global atomic_int* total) {
      local atomic_int sum;
      if (get_local_linear_id() == 0) atomic_init(&sum, 5);
      work_group_barrier(CLK_LOCAL_MEM_FENCE);
      int seen = atomic_load_explicit(&sum, RELAXED, GROUP);
      while (!atomic_compare_exchange_weak_explicit(&sum, &seen, seen + 2, RELAXED, RELAXED, GROUP));
      work_group_barrier(CLK_LOCAL_MEM_FENCE);
      atomic_fetch_add_explicit(total, atomic_exchange_explicit(&sum, 0, RELAXED, GROUP), RELAXED, GROUP);
    })",
                                "-cl-std=CL3.0"),
                          "k");
  setArguments(kernel, total);
  launch(kernel, {10, 3}, {10, 3});
  EXPECT_EQ(read(total), Ints{65});
}

TEST_P(Cooperation, AsyncCopiesGatherAndScatterWithStrides) {
  cl_mem data = upload(iota(600));
  launch(makeKernel(R"(
    kernel void k(global int2* data) {
      local int2 tile[100];
      event_t event = async_work_group_strided_copy(tile, data, 100, 3, 0);
      wait_group_events(1, &event);
      event = async_work_group_strided_copy(data + 1, tile, 100, 3, 0);
      wait_group_events(1, &event);
    })",
                    data),
         {6, 4}, {6, 4});
  Ints expected = iota(600);
  for (int& value : expected) value -= value / 2 % 3 == 1 ? 2 : 0;
  EXPECT_EQ(read(data), expected);
}

} // namespace
} // namespace cruller::test
