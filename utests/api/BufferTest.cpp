#include "Fixture.h"

#include <cstring>

namespace cruller::test {
namespace {

using Bytes = std::vector<unsigned char>;

Bytes noise(size_t count) {
  Bytes bytes(count);
  unsigned char* data = bytes.data();
  for (size_t i = 0; i < count; ++i) data[i] = i * 2654435761U >> 13;
  return bytes;
}

DEVICE_SUITE(Buffers);

cl_mem part(Session& session, cl_mem parent, size_t origin, size_t size, cl_mem_flags flags = 0) {
  const cl_buffer_region region{origin, size};
  return session.make(clCreateSubBuffer, parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

TEST_P(Buffers, AreRefusedForBadFlagsAndSizes) {
  int host = 0;
  auto errorFor = [&](cl_mem_flags flags, size_t size, void* pointer = nullptr) {
    return errorOf(clCreateBuffer, context, flags, size, pointer);
  };
  EXPECT_EQ(errorFor(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4), CL_INVALID_VALUE);
  EXPECT_EQ(errorFor(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4, &host), CL_INVALID_VALUE);
  EXPECT_EQ(errorFor(CL_MEM_USE_HOST_PTR, 4), CL_INVALID_HOST_PTR);
  EXPECT_EQ(errorFor(0, 4, &host), CL_INVALID_HOST_PTR);
  EXPECT_EQ(errorFor(0, 0), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(errorFor(0, SIZE_MAX), CL_INVALID_BUFFER_SIZE);
}

// The sizes cross each change of method: at once, on several threads, and around the cache.
TEST_P(Buffers, MoveEveryByteAtEverySize) {
  const size_t cache = info<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  for (size_t size :
       {size_t{1}, size_t{4099}, size_t{700'001}, std::min<size_t>(cache, 1 << 26) + 77}) {
    const Bytes data = noise(size);
    cl_mem first = makeBuffer(size + 3), second = upload(Bytes(size + 10, 0xEE));
    CHECK_CL(
        clEnqueueWriteBuffer(queue, first, CL_FALSE, 3, size, data.data(), 0, nullptr, nullptr));
    CHECK_CL(clEnqueueCopyBuffer(queue, first, second, 3, 5, size, 0, nullptr, nullptr));
    const Bytes result = read<unsigned char>(second);
    EXPECT_EQ(std::memcmp(&result[5], data.data(), size), 0) << size;
    EXPECT_EQ(result[4], 0xEE);
    EXPECT_EQ(result[size + 5], 0xEE);
  }
}

TEST_P(Buffers, AreFilledWithPatternsOfEverySize) {
  const Bytes pattern = noise(128);
  auto fillAndCheck = [&](size_t length, size_t size) {
    cl_mem buffer = upload(Bytes(size + 2 * length, 0xEE));
    CHECK_CL(clEnqueueFillBuffer(queue, buffer, pattern.data(), length, length, size, 0, nullptr,
                                 nullptr));
    const Bytes result = read<unsigned char>(buffer);
    EXPECT_EQ(std::memcmp(&result[length], pattern.data(), length), 0) << length;
    EXPECT_EQ(std::memcmp(&result[length], &result[2 * length], size - length), 0) << length;
    EXPECT_EQ(result[length - 1], 0xEE);
    EXPECT_EQ(result[length + size], 0xEE);
  };
  for (size_t length = 1; length <= 128; length *= 2) {
    fillAndCheck(length, 3 * length);
    fillAndCheck(length, (600 << 10) + length);
  }
  fillAndCheck(16, (64 << 20) + 16);

  auto errorFor = [&](size_t length, size_t offset) {
    return clEnqueueFillBuffer(queue, makeBuffer(512), pattern.data(), length, offset, 256, 0,
                               nullptr, nullptr);
  };
  EXPECT_EQ(errorFor(3, 0), CL_INVALID_VALUE);
  EXPECT_EQ(errorFor(256, 0), CL_INVALID_VALUE);
  EXPECT_EQ(errorFor(4, 2), CL_INVALID_VALUE);
}

TEST_P(Buffers, RefuseRangesThatWrapAround) {
  cl_mem buffer = makeBuffer(64);
  char host[64];
  EXPECT_EQ(clEnqueueReadBuffer(queue, buffer, CL_TRUE, SIZE_MAX, 2, host, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
  const size_t zero[3] = {}, far[3] = {0, size_t{1} << 61, 0}, region[3] = {8, 1, 1};
  EXPECT_EQ(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, far, zero, region, 8, 0, 0, 0, host, 0,
                                    nullptr, nullptr),
            CL_INVALID_VALUE);
}

TEST_P(Buffers, MoveRectangles) {
  // A cube of 4 x 4 x 4 ints, from which one of 2 x 2 x 2 is taken.
  cl_mem cube = upload(iota(64)), target = upload(Ints(18, -1));
  const size_t zero[3] = {}, origin[3] = {4, 2, 1}, region[3] = {8, 2, 2}, shifted[3] = {4, 1, 0};
  Ints small(8);
  CHECK_CL(clEnqueueReadBufferRect(queue, cube, CL_TRUE, origin, zero, region, 16, 64, 0, 0,
                                   small.data(), 0, nullptr, nullptr));
  EXPECT_EQ(small, (Ints{25, 26, 29, 30, 41, 42, 45, 46}));

  const Ints expected{-1, -1, -1, -1, 25, 26, -1, 29, 30, -1, -1, -1, -1, 41, 42, -1, 45, 46};
  CHECK_CL(clEnqueueWriteBufferRect(queue, target, CL_FALSE, shifted, zero, region, 12, 36, 0, 0,
                                    small.data(), 0, nullptr, nullptr));
  EXPECT_EQ(read(target), expected);
  target = upload(Ints(18, -1));
  CHECK_CL(clEnqueueCopyBufferRect(queue, cube, target, origin, shifted, region, 16, 64, 12, 36, 0,
                                   nullptr, nullptr));
  EXPECT_EQ(read(target), expected);
}

TEST_P(Buffers, RefuseOnlyCopiesThatReallyOverlap) {
  cl_mem whole = upload(iota(256));
  auto copyRectangle = [&](size_t x, size_t y) {
    const size_t from[3] = {}, to[3] = {x, y, 0}, region[3] = {32, 4, 1};
    return clEnqueueCopyBufferRect(queue, whole, whole, from, to, region, 64, 0, 64, 0, 0, nullptr,
                                   nullptr);
  };
  EXPECT_EQ(copyRectangle(32, 0), CL_SUCCESS) << "the rows interleave";
  EXPECT_EQ(copyRectangle(31, 3), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(copyRectangle(33, 0), CL_MEM_COPY_OVERLAP) << "a row reaches into the next";

  cl_mem low = part(*this, whole, 0, 512), high = part(*this, whole, 256, 512);
  EXPECT_EQ(clEnqueueCopyBuffer(queue, low, high, 0, 0, 257, 0, nullptr, nullptr),
            CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(clEnqueueCopyBuffer(queue, low, high, 0, 0, 256, 0, nullptr, nullptr), CL_SUCCESS);
}

TEST_P(Buffers, ShareBytesAndFlagsWithTheirSubBuffers) {
  Ints host(96);
  cl_mem whole =
      makeBuffer(384, CL_MEM_USE_HOST_PTR | CL_MEM_WRITE_ONLY | CL_MEM_HOST_READ_ONLY, host.data());
  cl_mem middle = part(*this, whole, 128, 128);
  EXPECT_EQ(info<cl_mem_flags>(clGetMemObjectInfo, middle, CL_MEM_FLAGS),
            info<cl_mem_flags>(clGetMemObjectInfo, whole, CL_MEM_FLAGS));
  EXPECT_EQ(info<void*>(clGetMemObjectInfo, middle, CL_MEM_HOST_PTR), &host[32]);
  launch(makeKernel("kernel void k(global int* o) { o[get_global_id(0)] = 7; }", middle), {32});
  Ints expected(96);
  std::fill_n(&expected[32], 32, 7);
  EXPECT_EQ(read(whole), expected);

  auto errorFor = [&](cl_mem parent, cl_mem_flags flags, cl_buffer_region region) {
    return errorOf(clCreateSubBuffer, parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region);
  };
  EXPECT_EQ(errorFor(whole, CL_MEM_READ_WRITE, {0, 4}), CL_INVALID_VALUE);
  EXPECT_EQ(errorFor(whole, CL_MEM_HOST_WRITE_ONLY, {0, 4}), CL_INVALID_VALUE);
  EXPECT_EQ(errorFor(whole, 0, {256, 129}), CL_INVALID_VALUE);
  EXPECT_EQ(errorFor(whole, 0, {4, 4}), CL_MISALIGNED_SUB_BUFFER_OFFSET);
  EXPECT_EQ(errorFor(middle, 0, {0, 4}), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clEnqueueWriteBuffer(queue, middle, CL_TRUE, 0, 4, host.data(), 0, nullptr, nullptr),
            CL_INVALID_OPERATION);
}

TEST_P(Buffers, MapOntoLooselyAlignedHostMemory) {
  Ints store = iota(1025);
  cl_int* host = &store[1];
  cl_mem buffer = makeBuffer(4096, CL_MEM_USE_HOST_PTR, host);
  cl_kernel twice =
      makeKernel("kernel void k(global int4* o) { o[get_global_id(0)] *= 2; }", buffer);
  launch(twice, {256});

  auto* mapped = static_cast<cl_int*>(clEnqueueMapBuffer(
      queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 40, 8, 0, nullptr, nullptr, nullptr));
  ASSERT_EQ(mapped, host + 10);
  EXPECT_EQ(mapped[1], 24);
  EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 1U);
  mapped[1] = -5;
  EXPECT_EQ(clEnqueueUnmapMemObject(queue, buffer, host, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueUnmapMemObject(queue, buffer, mapped, 1, nullptr, nullptr),
            CL_INVALID_EVENT_WAIT_LIST);
  CHECK_CL(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr));
  EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 0U);

  launch(twice, {256});
  EXPECT_EQ(read(buffer)[11], -10);
}

TEST_P(Buffers, KeepTheirContentsThroughMigrations) {
  cl_mem buffer = upload(iota(100));
  for (cl_mem_migration_flags flags : {0, CL_MIGRATE_MEM_OBJECT_HOST})
    CHECK_CL(clEnqueueMigrateMemObjects(queue, 1, &buffer, flags, 0, nullptr, nullptr));
  EXPECT_EQ(read(buffer), iota(100));
}

TEST_P(Buffers, OutliveTheirHandleUntilTheirCommandsEnd) {
  std::atomic<bool> destroyed = false;
  Ints data = iota(4), result(4);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 16, data.data(), nullptr);
  CHECK_CL(clSetMemObjectDestructorCallback(
      buffer, [](cl_mem, void* flag) { *static_cast<std::atomic<bool>*>(flag) = true; },
      &destroyed));
  cl_event gate = make(clCreateUserEvent, context), done = nullptr;
  CHECK_CL(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 16, result.data(), 1, &gate, &done));
  own(done);
  CHECK_CL(clReleaseMemObject(buffer));
  EXPECT_FALSE(destroyed);
  CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK_CL(clFinish(queue));
  EXPECT_EQ(result, data);
  EXPECT_TRUE(destroyed) << "the event keeps the buffer alive";
}

} // namespace
} // namespace cruller::test
