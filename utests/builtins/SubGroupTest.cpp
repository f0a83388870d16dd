// Sub-group functions and work-group collectives. Each kernel works out what it should get with
// plain loops, and reports the line of the first check that fails.
#include "../api/Features.h"

#include <CL/cl_ext.h>

#include <numeric>

namespace cruller::test {
namespace {

using testing::Each;
using testing::HasSubstr;

constexpr char preamble[] = R"(
  #pragma OPENCL EXTENSION cl_khr_fp16 : enable
  #define CHECK(condition) if (!(condition) && !failed[get_global_linear_id()]) failed[get_global_linear_id()] = __LINE__
  #define KERNEL kernel void k(global int* failed, local int* restrict scratch)
  #define ID ((int)get_local_linear_id())
  #define SIZE ((int)(get_local_size(0) * get_local_size(1) * get_local_size(2)))
  #define WIDTH ((int)get_max_sub_group_size())
  #define LANE (ID % WIDTH)
  #define FIRST (ID - LANE)
  #define LANES min(WIDTH, SIZE - FIRST)
  int valueOf(int id) { return (id * 37 + (int)get_group_id(0)) % 11 - 4; }
  #define SUM(from, to, condition) ({ int sum = 0; for (int i = from; i < to; ++i) sum += (condition) ? valueOf(i) : 0; sum; })
  #define LANES_WHERE(condition) ({ uint set = 0; for (int i = 0; i < LANES; ++i) set |= (uint)(condition) << i; set; })
  #line 1
)";

class SubGroups : public DeviceTest {
protected:
  void SetUp() override {
    DeviceTest::SetUp();
    SKIP_UNLESS(device && hasFeature(device, "__opencl_c_subgroups"));
  }

  cl_kernel kernelOf(const std::string& source) {
    return make(clCreateKernel, build(preamble + source, "-cl-std=CL3.0"), "k");
  }

  void expectToPass(cl_kernel kernel, const Sizes& global, const Sizes& local) {
    cl_mem failed = upload(Ints(std::reduce(global.begin(), global.end(), 1, std::multiplies())));
    setArguments(kernel, failed, Local{256 * sizeof(cl_int)});
    launch(kernel, global, local);
    EXPECT_THAT(read(failed), Each(0)) << "in groups of " << testing::PrintToString(local);
  }

  /// In groups that whole sub-groups fill, that end in a part of one, and whose rows they span.
  void expectToPass(const std::string& source) {
    cl_kernel kernel = kernelOf(source);
    for (const Sizes& local : {Sizes{64}, {1}, {5}, {77}, {32, 4}, {8, 8}, {7, 5}, {3, 4, 5}}) {
      Sizes global = local;
      global[0] *= 2;
      expectToPass(kernel, global, local);
    }
    if (!info<cl_bool>(clGetDeviceInfo, device, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT)) return;
    expectToPass(kernel, {100}, {64});
    expectToPass(kernel, {51, 7}, {32, 4});
  }

  size_t query(cl_kernel kernel, cl_kernel_sub_group_info name, const Sizes& input) {
    return info<size_t>(clGetKernelSubGroupInfo, kernel, device, name,
                        input.size() * sizeof(size_t), input.data());
  }
};
INSTANTIATE_TEST_SUITE_P(, SubGroups, testing::Values("cpu", "cuda"),
                         [](const auto& info) { return info.param; });

TEST_P(SubGroups, AreFilledInTheOrderOfLocalIds) {
  expectToPass(R"(KERNEL {
    CHECK(get_sub_group_local_id() == LANE);
    CHECK(get_sub_group_id() == ID / WIDTH);
    CHECK(get_sub_group_size() == LANES);
    CHECK(get_num_sub_groups() == (SIZE + WIDTH - 1) / WIDTH);
    CHECK(get_sub_group_lt_mask().x + 1 == get_sub_group_eq_mask().x);
  })");
}

TEST_P(SubGroups, ReduceScanAndShuffle) {
  expectToPass(R"(KERNEL {
    int x = valueOf(ID);
    CHECK(sub_group_reduce_add(x) == SUM(FIRST, FIRST + LANES, true));
    CHECK(sub_group_scan_inclusive_add((half)x) == SUM(FIRST, ID + 1, true));
    CHECK(sub_group_scan_exclusive_add((double)x) == SUM(FIRST, ID, true));
    CHECK(sub_group_scan_exclusive_max((char)LANE) == (LANE ? LANE - 1 : CHAR_MIN));
    CHECK(sub_group_clustered_reduce_add(x, 4) == SUM(FIRST, FIRST + LANES, i / 4 == ID / 4));
    CHECK(sub_group_broadcast((long2)(x, 1), LANES - 1).x == valueOf(FIRST + LANES - 1));
    int source = LANE * 7 % LANES;
    CHECK(sub_group_shuffle((long)x << 30, source) == (long)valueOf(FIRST + source) << 30);
    int above = sub_group_shuffle_down(x, 3), rotated = sub_group_rotate(x, 5);
    CHECK(LANE + 3 >= LANES || above == valueOf(ID + 3));
    CHECK(LANES < WIDTH || rotated == valueOf(FIRST + (LANE + 5) % WIDTH));
    CHECK(!sub_group_any(x > 6) && sub_group_all(x >= -4));
  })");
}

TEST_P(SubGroups, CountOnlyTheActiveWorkItems) {
  expectToPass(R"(
  uint active(void) { return sub_group_ballot(1).x; }
  KERNEL {
    uint mine = LANE % 3 ? active() : active();
    CHECK(mine == LANES_WHERE(!(i % 3) == !(LANE % 3)));
    for (int round = 0; round < 2 + LANE % 4; ++round) {
      if ((LANE + round) % 2) continue;
      CHECK(active() == LANES_WHERE(round < 2 + i % 4 && (i + round) % 2 == 0));
    }
    CHECK(active() == LANES_WHERE(true));
    if (ID % 5 == 2) return;
    CHECK(sub_group_non_uniform_scan_exclusive_add((float)valueOf(ID)) == SUM(FIRST, ID, i % 5 != 2));
    CHECK(sub_group_elect() == (LANE == (FIRST % 5 == 2)));
  })");
}

TEST_P(SubGroups, ThoseThatLeaveALoopTogetherVoteAlone) {
  expectToPass(R"(KERNEL {
    int key = valueOf(ID);
    uint peers;
    for (;;) {
      if (key == sub_group_broadcast_first(key)) {
        peers = sub_group_ballot(1).x;
        break;
      }
    }
    CHECK(peers == LANES_WHERE(valueOf(FIRST + i) == key));
    bool done = false;
    do {
      if (key == sub_group_broadcast_first(key)) {
        CHECK(sub_group_ballot(1).x == peers);
        done = true;
      }
    } while (!done);
  })");
}

TEST_P(SubGroups, ABarrierOrdersTheirAccesses) {
  expectToPass(R"(KERNEL {
    scratch[ID] = ID;
    for (int round = 0; round < 3; ++round) {
      sub_group_barrier(CLK_LOCAL_MEM_FENCE);
      int next = scratch[FIRST + (LANE + 1) % LANES];
      sub_group_barrier(CLK_LOCAL_MEM_FENCE);
      scratch[ID] = next;
    }
    CHECK(scratch[ID] == FIRST + (LANE + 3) % LANES);
  })");
}

TEST_P(SubGroups, StayTogetherInCodeThatWouldRunAsScalars) {
  expectToPass(R"(KERNEL {
    uint16 wide = (uint16)(ID);
    for (int i = 0; i < SIZE; ++i) wide = wide * wide + (uint16)(i);
    CHECK(sub_group_reduce_add(wide.s0 - wide.sf + 1) == LANES);

    local uint total;
    if (ID == 0) total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint seen = 0, was;
    while ((was = atomic_cmpxchg(&total, seen, seen + 1)) != seen) seen = was;
    CHECK(sub_group_reduce_add(1) == LANES);
    barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(total == SIZE);
  })");
  expectToPass(kernelOf(R"(__attribute__((reqd_work_group_size(1, 20, 1))) KERNEL {
    CHECK(sub_group_scan_inclusive_add(1) == LANE + 1);
  })"),
               {2, 20}, {1, 20});
}

TEST_P(SubGroups, KeepTheirIdsAndPrivateArraysInScalarCode) {
  expectToPass(R"(KERNEL {
    uint kept[200];
    kept[SIZE] = get_sub_group_id(), kept[SIZE / 3] = 1;
    global uint16* wide = (global uint16*)failed;
    uint16 v = SIZE > 200 ? wide[ID] : (uint16)(ID);
    uint16 w = v + 1, x = v + 2, y = v + 3, z = v * v, u = w * w;
    for (int i = 0; i < SIZE; ++i) {
      v = v * w + (v >> 3), w = w * x ^ y, x = x * y + z;
      y = y * v ^ u, z = z * x + w, u = u * y + v;
    }
    uint16 sum = v + w + x + y + z + u;
    CHECK(kept[SIZE] + sum.s0 - sum.sf == ID / WIDTH);
  })");
}

TEST_P(SubGroups, MayWaitForEachOther) {
  expectToPass(R"(KERNEL {
    int kept[5];
    for (int i = 0; i < 5; ++i) kept[i] = ID + i;
    if (ID == 0) scratch[0] = get_num_sub_groups() - 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    while (!sub_group_all(atomic_or(scratch, 0) == get_sub_group_id())) {}
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    if (LANE == 0) atomic_dec(scratch);
    CHECK(sub_group_broadcast(kept[SIZE % 5], 0) == FIRST + SIZE % 5);
    barrier(CLK_LOCAL_MEM_FENCE);

    // No sub-group function lies between these barriers.
    if (get_sub_group_local_id() == 0) {
      while (atomic_or(scratch, 0) != get_num_sub_groups() - 2 - get_sub_group_id()) {}
      atomic_inc(scratch);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(scratch[0] == get_num_sub_groups() - 1);
  })");
}

TEST_P(SubGroups, KeepWhatTheyReadInTheirTurnOverABarrier) {
  expectToPass(R"(KERNEL {
    local atomic_uint turn;
    local int total;
    if (ID == 0) atomic_init(&turn, 0), total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    while (atomic_load_explicit(&turn, memory_order_acquire, memory_scope_work_group) !=
           get_sub_group_id()) {}
    int before = total;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    if (LANE == 0) {
      total = before + LANES;
      atomic_fetch_add_explicit(&turn, 1, memory_order_release, memory_scope_work_group);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(before == FIRST);
  })");
}

TEST_P(SubGroups, CollectivesFollowOneAnotherWithoutABarrier) {
  expectToPass(R"(KERNEL {
    int x = valueOf(ID);
    for (int round = 0; round < 2; ++round) {
      CHECK(work_group_reduce_add(x) == SUM(0, SIZE, true));
      CHECK(work_group_scan_inclusive_add((double)x) == SUM(0, ID + 1, true));
      CHECK(work_group_broadcast(x, get_local_size(0) - 1, get_local_size(1) - 1, 0) == valueOf(SIZE / get_local_size(2) - 1));
      CHECK(work_group_scan_exclusive_min(-ID) == (ID ? 1 - ID : INT_MAX));
      CHECK(work_group_any(ID == SIZE - 1) != 0);
      CHECK(work_group_all(ID != SIZE - 1) == 0);
    }
  })");
  expectToPass(R"(KERNEL {
    CHECK(work_group_reduce_max((int)get_local_id(1)) == get_local_size(1) - 1);
    CHECK(work_group_scan_exclusive_add(1) == ID);
  })");
}

TEST_P(SubGroups, HaveTheSizeThatAKernelRequires) {
  cl_kernel kernel = kernelOf(R"(__attribute__((intel_reqd_sub_group_size(32))) KERNEL {
    CHECK(WIDTH == 32 && sub_group_shuffle(ID, LANE * LANE % 32) == FIRST + LANE * LANE % 32);
  })");
  EXPECT_EQ(query(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, {64}), 32);
  expectToPass(kernel, {128}, {64});
  EXPECT_EQ(info<std::string>(clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES),
            "intel_reqd_sub_group_size(32)");
}

TEST_P(SubGroups, RefuseASizeThatTheDeviceLacks) {
  const char* source = "__attribute__((intel_reqd_sub_group_size(5))) kernel void k() {}";
  cl_program program = make(clCreateProgramWithSource, context, 1, &source, nullptr);
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_THAT(info<std::string>(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG),
              HasSubstr("requires sub-groups of 5 work-items"));
}

TEST_P(SubGroups, QueriesDescribeThem) {
  cl_kernel kernel = kernelOf("KERNEL { failed[0] = WIDTH; }");
  cl_mem width = upload(Ints{0});
  setArguments(kernel, width, Local{4});
  launch(kernel, {1});
  const size_t lanes = read(width)[0];
  EXPECT_EQ(query(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, {8, 8}), lanes);
  EXPECT_EQ(query(kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, {lanes + 1, 2}), 3);
  EXPECT_EQ(query(kernel, CL_KERNEL_COMPILE_NUM_SUB_GROUPS, {}), 0);

  auto extension = reinterpret_cast<clGetKernelSubGroupInfoKHR_fn>(
      clGetExtensionFunctionAddressForPlatform(platform(), "clGetKernelSubGroupInfoKHR"));
  auto localSizeFor = [&](size_t count) {
    Sizes local(2);
    CHECK_CL(extension(kernel, nullptr, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, sizeof count,
                       &count, 2 * sizeof(size_t), local.data(), nullptr));
    return local;
  };
  const size_t most = query(kernel, CL_KERNEL_MAX_NUM_SUB_GROUPS, {});
  EXPECT_EQ(localSizeFor(most), (Sizes{most * lanes, 1}));
  EXPECT_EQ(localSizeFor(most + 1), (Sizes{0, 0}));
}

TEST_P(SubGroups, QueriesRefuseBadInput) {
  cl_kernel kernel = kernelOf("KERNEL {}");
  const size_t input[4] = {1, 1, 1, 1};
  for (auto [bytes, sizes] : {std::pair{32, input}, {12, input}, {0, input}, {8, nullptr}})
    EXPECT_EQ(clGetKernelSubGroupInfo(kernel, device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, bytes,
                                      sizes, 0, nullptr, nullptr),
              CL_INVALID_VALUE);
}

} // namespace
} // namespace cruller::test
