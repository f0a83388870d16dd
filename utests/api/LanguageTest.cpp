// What OpenCL C 2.0 adds: generic pointers, variables at program scope, atomics with orders, and
// work-groups that need not divide their range.
#include "Features.h"

#include <CL/cl_ext.h>

namespace cruller::test {
namespace {

DEVICE_SUITE(Language);

TEST_P(Language, Version2IsListedWhereAllItsFeaturesAre) {
  const bool isListed =
      std::ranges::count(info<std::vector<cl_name_version>>(clGetDeviceInfo, device,
                                                            CL_DEVICE_OPENCL_C_ALL_VERSIONS),
                         CL_MAKE_VERSION(2, 0, 0), &cl_name_version::version) != 0;
  ASSERT_EQ(isListed, GetParam() == "cpu");
  EXPECT_THAT(info<std::string>(clGetDeviceInfo, device, CL_DEVICE_OPENCL_C_VERSION),
              testing::StartsWith(isListed ? "OpenCL C 3.0 " : "OpenCL C 1.2 "));
  SKIP_UNLESS(isListed);
  cl_kernel kernel = make(clCreateKernel,
                          build(R"(
    atomic_int total = ATOMIC_VAR_INIT(1000);
    kernel void k(global int* out) {
      int (^twice)(int) = ^(int x) { return 2 * x; };
      atomic_fetch_add(&total, twice(work_group_reduce_add(1)));
      work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_all_svm_devices);
      if (get_local_linear_id() == 0) *out = atomic_load(&total) + __OPENCL_C_VERSION__;
    })",
                                "-cl-std=CL2.0"),
                          "k");
  cl_mem out = makeBuffer(sizeof(cl_int));
  setArguments(kernel, out);
  launch(kernel, {5}, {8});
  EXPECT_EQ(read(out), Ints{1000 + 5 * 10 + 200});
}

TEST_P(Language, GenericPointersReachEverySpace) {
  SKIP_UNLESS(hasFeature(device, "__opencl_c_generic_address_space"));
  cl_mem data = upload(iota(96));
  launch(makeKernel3(*this, R"(
    void addTo(int* to, const volatile int* from) { *to += *from; }
    kernel void k(global int* data) {
      local int tile[48];
      int i = get_global_id(0), own[2] = {1000, 2000};
      tile[get_local_id(0)] = 100;
      int* places[] = {data + i, tile + get_local_id(0), own, own + 1};
      for (int n = 1; n < 4; ++n) addTo(places[0], places[n]);
      addTo(data + i, places[1 + i % 3]);
      int exponent;
      frexp(8.0f, (int*)&exponent);
      data[i] += exponent;
    })",
                     data),
         {96}, {48});
  Ints expected = iota(96);
  for (int& value : expected) value += 3104 + Ints{100, 1000, 2000}[value % 3];
  EXPECT_EQ(read(data), expected);
}

TEST_P(Language, GenericPointersTellTheirSpace) {
  SKIP_UNLESS(hasFeature(device, "__opencl_c_generic_address_space"));
  for (const char* barrier : {"", "barrier(CLK_LOCAL_MEM_FENCE);"}) {
    cl_mem out = makeBuffer(70 * sizeof(cl_int));
    launch(makeKernel3(*this, std::string("#define WAIT ") + barrier + R"(
      int spaceOf(int* p) {
        return (to_global(p) == p) + 2 * (to_local(p) == p) + 4 * (to_private(p) == p) +
               8 * (get_fence(p) == CLK_LOCAL_MEM_FENCE);
      }
      kernel void k(global int* out, local int* passed) {
        local int declared[4];
        int i = get_global_id(0), own[3] = {0};
        int* places[] = {out, passed + 3, declared + 1, own + 2, NULL};
        WAIT
        out[i] = spaceOf(places[i % 5]) + 100 * spaceOf(declared) + 10000 * spaceOf(own);
      })",
                       out, Local{16}),
           {70}, {35});
    Ints expected = iota(70);
    for (int& value : expected) value = 41000 + Ints{1, 10, 10, 4, 7}[value % 5];
    EXPECT_EQ(read(out), expected);
  }
}

TEST_P(Language, EachProgramKeepsItsOwnVariablesFromLaunchToLaunch) {
  SKIP_UNLESS(hasFeature(device, "__opencl_c_program_scope_global_variables"));
  const std::string source = R"(
    int sums[40] = {7};
    global int* global last = &sums[39];
    kernel void add(int amount) { sums[get_global_id(0)] += amount; }
    kernel void k(global int* out) {
      static int calls;
      out[0] = sums[0], out[1] = *last, out[2] = ++calls;
    })";
  cl_mem out = makeBuffer(3 * sizeof(cl_int));
  cl_kernel first = makeKernel3(*this, source, out), second = makeKernel3(*this, source, out);
  const auto program = info<cl_program>(clGetKernelInfo, first, CL_KERNEL_PROGRAM);
  EXPECT_EQ(info<size_t>(clGetProgramBuildInfo, program, device,
                         CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE),
            160 + 8 + 4);
  cl_kernel add = make(clCreateKernel, program, "add");
  setArguments(add, 5);
  for (int round = 0; round < 2; ++round) {
    launch(add, {40});
    launch(first, {1});
  }
  EXPECT_EQ(read(out), (Ints{17, 10, 2}));
  launch(second, {1});
  EXPECT_EQ(read(out), (Ints{7, 0, 1}));
}

TEST_P(Language, VariablesStartAsNullOrAsAddresses) {
  SKIP_UNLESS(hasFeature(device, "__opencl_c_program_scope_global_variables"));
  cl_mem out = makeBuffer(4 * sizeof(cl_int));
  launch(makeKernel3(*this, R"(
    constant int table[] = {5, 6};
    int numbers[] = {7, 8};
    global int* unset;
    struct { local int* none; int* any; constant int* fixed; } several = {NULL, numbers + 1, table + 1};
    kernel void k(global int* out) {
      out[0] = !unset, out[1] = !several.none, out[2] = *several.any, out[3] = *several.fixed;
    }
    kernel void change(global int* p) { several.any = unset = p, several.fixed = table; })",
                     out),
         {1});
  EXPECT_EQ(read(out), (Ints{1, 1, 8, 6}));
}

TEST_P(Language, EachSubDeviceHasItsOwnVariables) {
  const auto count = info<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
  SKIP_UNLESS(count >= 2);
  const cl_device_partition_property singly[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  std::vector<cl_device_id> parts(count);
  CHECK_CL(clCreateSubDevices(device, singly, count, parts.data(), nullptr));
  for (cl_device_id part : parts) own(part);

  Session both;
  both.open({parts[0], parts[1]});
  cl_mem out = both.upload(Ints{0});
  cl_kernel kernel =
      makeKernel3(both, "int calls; kernel void k(global int* out) { *out = ++calls; }", out);
  for (int expected : {1, 2})
    for (cl_device_id part : {parts[0], parts[1]}) {
      both.queue = both.make(clCreateCommandQueue, both.context, part, 0);
      both.launch(kernel, {1});
      EXPECT_EQ(both.read(out), Ints{expected});
    }
}

TEST_P(Language, AtomicsOfEveryTypeWorkAtEveryOrder) {
  SKIP_UNLESS(hasFeature(device, "__opencl_c_atomic_order_seq_cst"));
  cl_mem words = upload(Ints(8)), longs = upload(std::vector<cl_long>(2));
  cl_mem reals = upload(std::vector<double>(1)), flags = upload(Ints(1000));
  launch(makeKernel3(*this, R"(
    #pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
    #pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
    kernel void k(global atomic_int* words, global atomic_long* longs, global atomic_double* real,
                  global atomic_int* flags, int order) {
      int i = get_global_id(0);
      atomic_fetch_add(words, 2);
      atomic_fetch_sub_explicit(words + 1, 1, order, memory_scope_device);
      atomic_fetch_min_explicit(words + 2, 10 - i, memory_order_acq_rel);
      atomic_fetch_max_explicit((global atomic_uint*)words + 3, 10u - i, memory_order_release);
      if (!atomic_flag_test_and_set((global atomic_flag*)words + 4)) atomic_fetch_add(words + 5, 1);
      atomic_fetch_or_explicit(words + 6, 1 << i % 8, memory_order_relaxed, memory_scope_all_devices);
      int wrong = -1;
      if (!atomic_compare_exchange_strong(words + 7, &wrong, 9) && wrong == 0)
        atomic_fetch_add(longs, 1L << 32);
      atomic_fetch_min(longs + 1, -((long)i << 32));
      double seen = atomic_load_explicit(real, memory_order_acquire);
      while (!atomic_compare_exchange_weak(real, &seen, seen + 0.5));
      atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
      atomic_store_explicit(flags + i, i, memory_order_release, memory_scope_work_group);
      if (i % 2) atomic_store(flags + i, atomic_load(flags + i) * -1);
    })",
                     words, longs, reals, flags, 3),
         {1000});
  EXPECT_EQ(read(words), (Ints{2000, -1000, -989, -1, 1, 1, 255, 0}));
  EXPECT_EQ(read<cl_long>(longs), (std::vector<cl_long>{1000L << 32, -(999L << 32)}));
  EXPECT_EQ(read<double>(reals)[0], 500);
  Ints expected = iota(1000);
  for (int& value : expected) value *= value % 2 ? -1 : 1;
  EXPECT_EQ(read(flags), expected);
}

TEST_P(Language, ALockMadeOfAtomicsGuardsPlainMemory) {
  SKIP_UNLESS(hasFeature(device, "__opencl_c_atomic_order_acq_rel"));
  cl_mem lock = upload(Ints{0}), count = upload(Ints{0});
  launch(makeKernel3(*this, R"(
    kernel void k(global atomic_flag* lock, global int* count) {
      while (atomic_flag_test_and_set_explicit(lock, memory_order_acquire, memory_scope_device));
      ++*count;
      atomic_flag_clear_explicit(lock, memory_order_release, memory_scope_device);
    })",
                     lock, count),
         {4096}, {32});
  EXPECT_EQ(read(count), Ints{4096});
}

TEST_P(Language, TheLastGroupsMayBeSmaller) {
  SKIP_UNLESS(info<cl_bool>(clGetDeviceInfo, device, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT));
  constexpr int width = 37, height = 9;
  Ints expected;
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      expected.push_back((x < 32 ? 16 : 5) * (y < 8 ? 4 : 1) * 100 + 16);
  for (const char* attribute : {"", "__attribute__((reqd_work_group_size(16, 4, 1)))"}) {
    const std::string source = std::string(attribute) + R"(
      kernel void k(global int* out) {
        local int marks[64];
        marks[get_local_linear_id()] = 100;
        barrier(CLK_LOCAL_MEM_FENCE);
        int sum = 0;
        for (int i = 0; i < get_local_size(0) * get_local_size(1); ++i) sum += marks[i];
        size_t x = get_group_id(0) * get_enqueued_local_size(0) + get_local_id(0);
        out[(get_global_id(1) - 3) * get_global_size(0) + x] = sum + get_enqueued_local_size(0);
      })";
    cl_mem out = makeBuffer(expected.size() * sizeof(cl_int));
    launch(makeKernel3(*this, source, out), {width, height}, {16, 4}, {2, 3});
    EXPECT_EQ(read(out), expected);
  }
}

TEST_P(Language, GroupsAreUniformInOldProgramsAndOnRequest) {
  for (const char* options : {"", "-cl-std=CL3.0 -cl-uniform-work-group-size"})
    EXPECT_EQ(tryLaunch(make(clCreateKernel, build("kernel void k() {}", options), "k"), {10}, {4}),
              CL_INVALID_WORK_GROUP_SIZE);
}

TEST_P(Language, TheSuggestedLocalSizeIsTheOneThatALaunchGets) {
  auto suggest = reinterpret_cast<clGetKernelSuggestedLocalWorkSizeKHR_fn>(
      clGetExtensionFunctionAddressForPlatform(platform(), "clGetKernelSuggestedLocalWorkSizeKHR"));
  ASSERT_NE(suggest, nullptr);
  cl_kernel kernel = makeKernel(R"(
    kernel void k(global size_t* out) {
      if (get_global_id(0) + get_global_id(1) == 0) out[0] = get_local_size(0), out[1] = get_local_size(1);
    })");
  const size_t range[] = {360, 70};
  Sizes local(2);
  EXPECT_EQ(suggest(queue, kernel, 2, nullptr, range, local.data()), CL_INVALID_KERNEL_ARGS);
  cl_mem out = makeBuffer(2 * sizeof(size_t));
  setArguments(kernel, out);
  EXPECT_EQ(suggest(queue, kernel, 2, nullptr, nullptr, local.data()), CL_INVALID_GLOBAL_WORK_SIZE);
  EXPECT_EQ(suggest(queue, kernel, 2, nullptr, range, nullptr), CL_INVALID_VALUE);
  CHECK_CL(suggest(queue, kernel, 2, nullptr, range, local.data()));
  launch(kernel, {range[0], range[1]});
  EXPECT_EQ(read<size_t>(out), local);
}

} // namespace
} // namespace cruller::test
