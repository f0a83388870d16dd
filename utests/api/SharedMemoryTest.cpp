// Shared virtual memory, from coarse-grained buffers up to the system's own memory.
#include "Features.h"

#include <sys/mman.h>

#include <atomic>
#include <numeric>

namespace cruller::test {
namespace {

class SharedMemory : public DeviceTest {
protected:
  bool has(cl_device_svm_capabilities kind) {
    return info<cl_device_svm_capabilities>(clGetDeviceInfo, device, CL_DEVICE_SVM_CAPABILITIES) &
           kind;
  }

  template <class T = cl_int>
  T* allocate(size_t count, cl_svm_mem_flags flags = 0) {
    void* pointer = clSVMAlloc(context, flags, count * sizeof(T), 0);
    CHECK_CL(pointer ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE);
    return static_cast<T*>(allocations_.emplace_back(pointer));
  }

  template <class T>
  T* share(const std::vector<T>& values) {
    T* pointer = allocate<T>(values.size());
    CHECK_CL(copy(pointer, values.data(), values.size() * sizeof(T)));
    return pointer;
  }

  Ints fetch(const cl_int* pointer, size_t count) {
    Ints values(count);
    CHECK_CL(copy(values.data(), pointer, count * sizeof(cl_int)));
    return values;
  }

  cl_int copy(void* to, const void* from, size_t size) {
    return clEnqueueSVMMemcpy(queue, CL_TRUE, to, from, size, 0, nullptr, nullptr);
  }

  static void setPointers(cl_kernel kernel, const auto*... pointers) {
    cl_uint index = 0;
    (CHECK_CL(clSetKernelArgSVMPointer(kernel, index++, pointers)), ...);
  }

  void TearDown() override {
    if (queue) CHECK_CL(clFinish(queue));
    for (void* pointer : allocations_) clSVMFree(context, pointer);
  }

private:
  std::vector<void*> allocations_;
};

INSTANTIATE_TEST_SUITE_P(, SharedMemory, testing::Values("cpu", "cuda"),
                         [](const auto& info) { return info.param; });

TEST_P(SharedMemory, IsFilledMappedAndReachedFromItsMiddle) {
  SKIP_UNLESS(has(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER));
  cl_int* data = allocate(200);
  const cl_int pattern = 3;
  CHECK_CL(clEnqueueSVMMemFill(queue, data, &pattern, sizeof pattern, 800, 0, nullptr, nullptr));
  CHECK_CL(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, data, 400, 0, nullptr, nullptr));
  std::iota(data, data + 100, 0);
  CHECK_CL(clEnqueueSVMUnmap(queue, data, 0, nullptr, nullptr));
  const void* parts[] = {data + 7};
  CHECK_CL(clEnqueueSVMMigrateMem(queue, 1, parts, nullptr, 0, 0, nullptr, nullptr));

  cl_kernel kernel = makeKernel(
      "kernel void k(global int* p) { int i = get_global_id(0); p[i - 1] *= p[i - 101]; }");
  setPointers(kernel, data + 101);
  launch(kernel, {100});
  CHECK_CL(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, data, 800, 0, nullptr, nullptr));
  for (int i = 0; i < 100; ++i) ASSERT_EQ(data[100 + i], 3 * i);
  CHECK_CL(clEnqueueSVMUnmap(queue, data, 0, nullptr, nullptr));
}

TEST_P(SharedMemory, HoldsPointersToOtherAllocations) {
  SKIP_UNLESS(has(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER));
  const std::vector<cl_int*> rows{share(iota(50)), share(Ints(50, 1000)), allocate(50)};
  cl_kernel kernel = makeKernel3(*this, R"(
    struct Rows { global int *a, *b, *sum; };
    kernel void k(global struct Rows* rows) {
      uint i = get_global_id(0);
      rows->sum[i] = rows->a[i] + rows->b[i];
    })");
  setPointers(kernel, share(rows));
  CHECK_CL(
      clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 3 * sizeof(void*), rows.data()));
  launch(kernel, {50});
  Ints expected = iota(50);
  for (int& value : expected) value += 1000;
  EXPECT_EQ(fetch(rows[2], 50), expected);
}

TEST_P(SharedMemory, MayBeABuffersStorage) {
  SKIP_UNLESS(has(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER));
  cl_int* data = share(iota(64));
  EXPECT_EQ(errorOf(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 257, data),
            CL_INVALID_BUFFER_SIZE);
  cl_mem buffer = makeBuffer(256, CL_MEM_USE_HOST_PTR, data);
  EXPECT_TRUE(info<cl_bool>(clGetMemObjectInfo, buffer, CL_MEM_USES_SVM_POINTER));
  EXPECT_FALSE(info<cl_bool>(clGetMemObjectInfo, makeBuffer(4), CL_MEM_USES_SVM_POINTER));
  launch(makeKernel("kernel void k(global int* p) { p[get_global_id(0)] = 9; }", buffer), {64});
  EXPECT_EQ(fetch(data, 64), Ints(64, 9));

  cl_int code = CL_SUCCESS;
  EXPECT_EQ(
      clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, 256, 0, nullptr, nullptr, &code),
      data);
  std::fill_n(data, 64, data[5] + 1);
  CHECK_CL(clEnqueueUnmapMemObject(queue, buffer, data, 0, nullptr, nullptr));
  EXPECT_EQ(fetch(data, 64), Ints(64, 10));
}

TEST_P(SharedMemory, ServesAsHostMemoryWhileMapped) {
  SKIP_UNLESS(has(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER));
  cl_int* data = share(Ints(64, -1));
  cl_mem buffer = upload(Ints(64, 7));
  CHECK_CL(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, data, 256, 0, nullptr, nullptr));
  CHECK_CL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 256, data, 0, nullptr, nullptr));
  EXPECT_EQ(data[63], 7);
  std::iota(data, data + 64, 0);
  CHECK_CL(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 256, data, 0, nullptr, nullptr));
  CHECK_CL(clEnqueueSVMUnmap(queue, data, 0, nullptr, nullptr));
  EXPECT_EQ(read(buffer), iota(64));

  Ints back(64);
  CHECK_CL(copy(back.data(), iota(64).data(), 256));
  EXPECT_EQ(back, iota(64));
}

TEST_P(SharedMemory, APointerInMemoryMayLeadIntoAnArgument) {
  SKIP_UNLESS(has(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER));
  cl_int *value = share(Ints{1}), *out = allocate(1);
  cl_kernel kernel = makeKernel3(*this, R"(
    struct Link { global int* to; };
    kernel void k(global int* out, global const int* value, global struct Link* link) {
      int before = *value;
      *link->to = 20;
      *out = before + *value;
    })");
  setPointers(kernel, out, value, share(std::vector{value}));
  launch(kernel, {1});
  EXPECT_EQ(fetch(out, 1), Ints{21});
}

TEST_P(SharedMemory, ItsEndOverlapsItsStart) {
  SKIP_UNLESS(has(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER));
  cl_int* data = share(Ints(512, 1));
  cl_kernel kernel = makeKernel(R"(
    kernel void k(global int* begin, global const int* end, int rounds) {
      int i = get_global_id(0);
      for (int round = 0; round < rounds; ++round) begin[i] += end[i - 512];
    })");
  setPointers(kernel, data, data + 512);
  const cl_int rounds = 5;
  CHECK_CL(clSetKernelArg(kernel, 2, sizeof rounds, &rounds));
  launch(kernel, {512});
  EXPECT_EQ(fetch(data, 512), Ints(512, 32));
}

TEST_P(SharedMemory, IsFreedInItsTurnOrByTheApplication) {
  SKIP_UNLESS(has(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER));
  void* pointer = clSVMAlloc(context, 0, 100, 4096);
  ASSERT_NE(pointer, nullptr);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(pointer) % 4096, 0U);
  void* seen = nullptr;
  auto note = [](cl_command_queue, cl_uint, void** pointers, void* to) {
    *static_cast<void**>(to) = pointers[0];
  };
  CHECK_CL(clEnqueueSVMFree(queue, 1, &pointer, note, &seen, 0, nullptr, nullptr));
  CHECK_CL(clEnqueueSVMFree(queue, 1, &pointer, nullptr, nullptr, 0, nullptr, nullptr));
  CHECK_CL(clFinish(queue));
  EXPECT_EQ(seen, pointer);
  clSVMFree(context, pointer);
  EXPECT_THAT(lastError(), testing::HasSubstr("has been freed"));
}

TEST_P(SharedMemory, IsNotKeptByTheEventsOfFinishedCommands) {
  SKIP_UNLESS(has(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM));
  // Too large to be kept for reuse.
  constexpr size_t size = size_t{64} << 20;
  void* pointer = clSVMAlloc(context, 0, size, 4096);
  ASSERT_NE(pointer, nullptr);
  cl_int value = 7;
  cl_event events[3] = {};
  CHECK_CL(clEnqueueSVMMemFill(queue, pointer, &value, 4, 4, 0, nullptr, &events[0]));
  CHECK_CL(clEnqueueSVMMemcpy(queue, CL_TRUE, pointer, &value, 4, 0, nullptr, &events[1]));
  CHECK_CL(clEnqueueSVMMemcpy(queue, CL_TRUE, &value, pointer, 4, 0, nullptr, &events[2]));
  for (cl_event event : events) own(event);
  EXPECT_EQ(msync(pointer, size, MS_ASYNC), 0);
  clSVMFree(context, pointer);
  EXPECT_EQ(msync(pointer, size, MS_ASYNC), -1);
}

TEST_P(SharedMemory, RefusesWhatDoesNotFit) {
  SKIP_UNLESS(has(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER));
  EXPECT_EQ(clSVMAlloc(context, 0, 0, 0), nullptr);
  EXPECT_EQ(clSVMAlloc(context, 0, SIZE_MAX, 0), nullptr);
  EXPECT_EQ(clSVMAlloc(context, 0, 8, 24), nullptr);
  EXPECT_EQ(clSVMAlloc(context, CL_MEM_SVM_ATOMICS, 8, 0), nullptr);
  cl_int *data = allocate(8), host[9] = {};
  EXPECT_EQ(copy(data, host, sizeof host), CL_INVALID_VALUE);
  EXPECT_THAT(lastError(), testing::HasSubstr("ends after 32"));
  EXPECT_EQ(copy(data, data + 1, 8), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(clEnqueueSVMMemFill(queue, data + 1, host, 8, 8, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
  cl_kernel kernel = makeKernel("kernel void k(local int* p) {}");
  EXPECT_EQ(clSetKernelArgSVMPointer(kernel, 0, data), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 3, &data), CL_INVALID_VALUE);
}

TEST_P(SharedMemory, LetsAKernelWaitForTheHost) {
  SKIP_UNLESS(has(CL_DEVICE_SVM_ATOMICS));
  cl_int* cells = allocate(2, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS);
  cl_kernel kernel = makeKernel3(*this, R"(
    kernel void k(global atomic_int* cells) {
      int seen;
      while (!(seen = atomic_load_explicit(cells, memory_order_acquire, memory_scope_all_devices)));
      atomic_store_explicit(cells + 1, seen + 1, memory_order_release, memory_scope_all_devices);
    })");
  setPointers(kernel, cells);
  // These make the kernel look brief enough to run on the calling thread.
  cells[0] = 1;
  for (int round = 0; round < 5; ++round) {
    launch(kernel, {1});
    CHECK_CL(clFinish(queue));
  }
  cells[0] = 0;
  launch(kernel, {1});
  std::atomic_ref<cl_int>(cells[0]).store(41);
  CHECK_CL(clFinish(queue));
  EXPECT_EQ(cells[1], 42);
}

TEST_P(SharedMemory, SystemPointersMayOverlapFromAfar) {
  SKIP_UNLESS(has(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM));
  Ints data(512, 1);
  // The sum cannot stay in a register, since the kernel reads it back through the other pointer.
  cl_kernel kernel = makeKernel(R"(
    kernel void k(global int* sums, global const int* end, int rounds) {
      int i = get_global_id(0);
      for (int round = 0; round < rounds; ++round) sums[i] += end[i - 512];
    })");
  setPointers(kernel, data.data(), data.data() + 512);
  const cl_int rounds = 5;
  CHECK_CL(clSetKernelArg(kernel, 2, sizeof rounds, &rounds));
  launch(kernel, {512});
  CHECK_CL(clFinish(queue));
  EXPECT_EQ(data, Ints(512, 32));
}

TEST_P(SharedMemory, AnIndexMayWrapInAHugeSystemObject) {
  SKIP_UNLESS(has(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM));
  constexpr size_t size = size_t{1} << 32;
  auto* bytes = static_cast<cl_uchar*>(mmap(nullptr, size + 4096, PROT_READ | PROT_WRITE,
                                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  ASSERT_NE(bytes, MAP_FAILED);
  for (const bool direct : {true, false}) {
    std::fill_n(bytes, 4096, 0);
    cl_kernel kernel = makeKernel3(*this, std::string("#define BYTES ") +
                                              (direct ? "((global uchar*)p)" : "p->bytes") + R"(
      struct Holder { global uchar* bytes; };
      kernel void k(global struct Holder* p) { BYTES[(uint)get_global_id(0) - 5] = 1; })");
    setPointers(kernel, direct ? static_cast<void*>(bytes) : &bytes);
    launch(kernel, {512});
    CHECK_CL(clFinish(queue));
    EXPECT_EQ(std::count(bytes, bytes + 4096, 1), 507);
    EXPECT_EQ(std::count(bytes + size - 5, bytes + size + 4096, 1), 5);
  }
  munmap(bytes, size + 4096);
}

} // namespace
} // namespace cruller::test
