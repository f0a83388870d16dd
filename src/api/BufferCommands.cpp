#include "api/Memory.h"
#include "support/Arithmetic.h"

using namespace cruller;
using core::Buffer;
using core::Copy;
using core::Layout;
using core::Queue;
using core::Size3;
using core::Window;

namespace {

/// One row of bytes.
Window bufferRow(Buffer& buffer, size_t offset, size_t size) {
  return {buffer, {api::rangeOf(buffer, offset, size).offset, size, size}};
}

Size3 rectangle(const size_t* sizes) {
  const Size3 region = api::triple(sizes, "region");
  require(volume(region) != 0, CL_INVALID_VALUE, "region has a size of 0");
  return region;
}

/// `side` is how the parameters' names begin.
Layout rectangleAt(const size_t* origin, size_t rowPitch, size_t slicePitch, const Size3& region,
                   const char* side) {
  require(origin, CL_INVALID_VALUE, "{}_origin is NULL", side);
  if (rowPitch == 0) rowPitch = region[0];
  require(rowPitch >= region[0], CL_INVALID_VALUE, "{}_row_pitch {} is less than region[0], {}",
          side, rowPitch, region[0]);
  const size_t slice = saturatingMultiply(rowPitch, region[1]);
  require(slicePitch == 0 || (slicePitch >= slice && slicePitch % rowPitch == 0), CL_INVALID_VALUE,
          "{}_slice_pitch {} is not a multiple of the row pitch that holds region[1] rows", side,
          slicePitch);
  return Layout{0, rowPitch, slicePitch == 0 ? slice : slicePitch}.at(api::triple(origin, side));
}

Window bufferRectangle(Buffer& buffer, const Layout& layout, const Size3& region) {
  require(layout.end(region) <= buffer.size(), CL_INVALID_VALUE,
          "the region ends at byte {}, beyond the buffer's {}", layout.end(region), buffer.size());
  return {buffer, layout};
}

} // namespace

cl_int clEnqueueReadBuffer(cl_command_queue queueHandle, cl_mem bufferHandle, cl_bool blocking,
                           size_t offset, size_t size, void* pointer, cl_uint waitCount,
                           const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    Queue& queue = api::get(queueHandle);
    Buffer& buffer = api::getBuffer(bufferHandle, queue.context());
    api::requireHostReadable(buffer);
    api::submit(makeRef<Copy>(queue, CL_COMMAND_READ_BUFFER,
                              api::hostWindow(pointer, {0, size, size}),
                              bufferRow(buffer, offset, size), Size3{size, 1, 1}),
                {waitCount, waitList}, event, blocking);
  });
}

cl_int clEnqueueWriteBuffer(cl_command_queue queueHandle, cl_mem bufferHandle, cl_bool blocking,
                            size_t offset, size_t size, const void* pointer, cl_uint waitCount,
                            const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    Queue& queue = api::get(queueHandle);
    Buffer& buffer = api::getBuffer(bufferHandle, queue.context());
    api::requireHostWritable(buffer);
    api::submit(makeRef<Copy>(queue, CL_COMMAND_WRITE_BUFFER, bufferRow(buffer, offset, size),
                              api::hostWindow(pointer, {0, size, size}), Size3{size, 1, 1}),
                {waitCount, waitList}, event, blocking);
  });
}

cl_int clEnqueueCopyBuffer(cl_command_queue queueHandle, cl_mem source, cl_mem target,
                           size_t sourceOffset, size_t targetOffset, size_t size, cl_uint waitCount,
                           const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    Queue& queue = api::get(queueHandle);
    const Window from = bufferRow(api::getBuffer(source, queue.context()), sourceOffset, size);
    const Window to = bufferRow(api::getBuffer(target, queue.context()), targetOffset, size);
    api::submit(api::copyWithin(queue, CL_COMMAND_COPY_BUFFER, to, from, {size, 1, 1}),
                {waitCount, waitList}, event);
  });
}

cl_int clEnqueueReadBufferRect(cl_command_queue queueHandle, cl_mem bufferHandle, cl_bool blocking,
                               const size_t* bufferOrigin, const size_t* hostOrigin,
                               const size_t* sizes, size_t bufferRowPitch, size_t bufferSlicePitch,
                               size_t hostRowPitch, size_t hostSlicePitch, void* pointer,
                               cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    Queue& queue = api::get(queueHandle);
    Buffer& buffer = api::getBuffer(bufferHandle, queue.context());
    api::requireHostReadable(buffer);
    const Size3 region = rectangle(sizes);
    const Layout from =
        rectangleAt(bufferOrigin, bufferRowPitch, bufferSlicePitch, region, "buffer");
    const Layout to = rectangleAt(hostOrigin, hostRowPitch, hostSlicePitch, region, "host");
    api::submit(makeRef<Copy>(queue, CL_COMMAND_READ_BUFFER_RECT, api::hostWindow(pointer, to),
                              bufferRectangle(buffer, from, region), region),
                {waitCount, waitList}, event, blocking);
  });
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queueHandle, cl_mem bufferHandle, cl_bool blocking,
                                const size_t* bufferOrigin, const size_t* hostOrigin,
                                const size_t* sizes, size_t bufferRowPitch, size_t bufferSlicePitch,
                                size_t hostRowPitch, size_t hostSlicePitch, const void* pointer,
                                cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    Queue& queue = api::get(queueHandle);
    Buffer& buffer = api::getBuffer(bufferHandle, queue.context());
    api::requireHostWritable(buffer);
    const Size3 region = rectangle(sizes);
    const Layout to = rectangleAt(bufferOrigin, bufferRowPitch, bufferSlicePitch, region, "buffer");
    const Layout from = rectangleAt(hostOrigin, hostRowPitch, hostSlicePitch, region, "host");
    api::submit(makeRef<Copy>(queue, CL_COMMAND_WRITE_BUFFER_RECT,
                              bufferRectangle(buffer, to, region), api::hostWindow(pointer, from),
                              region),
                {waitCount, waitList}, event, blocking);
  });
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queueHandle, cl_mem sourceHandle,
                               cl_mem targetHandle, const size_t* sourceOrigin,
                               const size_t* targetOrigin, const size_t* sizes,
                               size_t sourceRowPitch, size_t sourceSlicePitch,
                               size_t targetRowPitch, size_t targetSlicePitch, cl_uint waitCount,
                               const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    Queue& queue = api::get(queueHandle);
    Buffer& source = api::getBuffer(sourceHandle, queue.context());
    Buffer& target = api::getBuffer(targetHandle, queue.context());
    const Size3 region = rectangle(sizes);
    const Layout from = rectangleAt(sourceOrigin, sourceRowPitch, sourceSlicePitch, region, "src");
    const Layout to = rectangleAt(targetOrigin, targetRowPitch, targetSlicePitch, region, "dst");
    require(
        &source != &target || (from.rowPitch == to.rowPitch && from.slicePitch == to.slicePitch),
        CL_INVALID_VALUE, "within one buffer, source and destination must have the same pitches");
    api::submit(api::copyWithin(queue, CL_COMMAND_COPY_BUFFER_RECT,
                                bufferRectangle(target, to, region),
                                bufferRectangle(source, from, region), region),
                {waitCount, waitList}, event);
  });
}

cl_int clEnqueueFillBuffer(cl_command_queue queueHandle, cl_mem bufferHandle, const void* pattern,
                           size_t patternSize, size_t offset, size_t size, cl_uint waitCount,
                           const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    Queue& queue = api::get(queueHandle);
    Buffer& buffer = api::getBuffer(bufferHandle, queue.context());
    const auto bytes = api::fillPattern(pattern, patternSize, offset, size);
    api::submit(makeRef<core::Fill>(queue, CL_COMMAND_FILL_BUFFER, bufferRow(buffer, offset, size),
                                    bytes, Size3{size, 1, 1}),
                {waitCount, waitList}, event);
  });
}

void* clEnqueueMapBuffer(cl_command_queue queueHandle, cl_mem bufferHandle, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint waitCount,
                         const cl_event* waitList, cl_event* event, cl_int* errorCode) {
  return api::produce(errorCode, [&] {
    Queue& queue = api::get(queueHandle);
    Buffer& buffer = api::getBuffer(bufferHandle, queue.context());
    require(size != 0, CL_INVALID_VALUE, "size is 0");
    return api::map(queue, CL_COMMAND_MAP_BUFFER, bufferRow(buffer, offset, size), {size, 1, 1},
                    flags, {waitCount, waitList}, event, blocking);
  });
}
