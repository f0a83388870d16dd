#include "api/Memory.h"
#include "hostlib/ImageFormats.h"
#include "support/Arithmetic.h"

using namespace cruller;
using core::Copy;
using core::Image;
using core::Layout;
using core::Queue;
using core::Size3;
using core::Window;

namespace {

Image& imageFor(const Queue& queue, cl_mem handle) {
  Image& image = api::getImage(handle, queue.context());
  require(queue.device().capabilities().hasImages(), CL_INVALID_OPERATION,
          "the queue's device has no images");
  return image;
}

/// A part of an image.
struct Part {
  Window window;
  /// In bytes, rows and slices.
  Size3 region;
};

Part partOf(Image& image, const size_t* originValues, const size_t* regionValues) {
  Size3 origin = api::triple(originValues, "origin"), region = api::triple(regionValues, "region");
  // The application counts the images of a 1-D array in the second place. As rows they are the
  // same bytes, and the region stays as it is for a copy to a 2-D image.
  Size3 extent = image.shape().extent;
  Layout layout = image.layoutAt({});
  if (image.type() == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    extent = {extent[0], extent[2], 1};
    layout = {0, layout.slicePitch, image.size()};
  }
  for (int d = 0; d < 3; ++d)
    require(region[d] != 0 && saturatingAdd(origin[d], region[d]) <= extent[d], CL_INVALID_VALUE,
            "origin[{0}] is {1} and region[{0}] is {2}, where the image's size is {3}", d,
            origin[d], region[d], extent[d]);
  return {{image, layout.at(image.inBytes(origin))}, image.inBytes(region)};
}

Layout packed(size_t offset, const Size3& region) {
  return {offset, region[0], region[0] * region[1]};
}

Window hostSide(const Image& image, const Size3& region, size_t rowPitch, size_t slicePitch,
                const void* pointer) {
  auto pitch = [](const char* name, size_t given, size_t least) {
    require(given == 0 || given >= least, CL_INVALID_VALUE, "{} {} is less than {}", name, given,
            least);
    return std::max(given, least);
  };
  require(slicePitch == 0 || image.shape().hasSlices(), CL_INVALID_VALUE,
          "slice_pitch must be 0 for a 1-D or 2-D image");
  rowPitch = pitch("row_pitch", rowPitch, region[0]);
  if (image.type() == CL_MEM_OBJECT_IMAGE1D_ARRAY)
    rowPitch = pitch("slice_pitch", std::exchange(slicePitch, 0), rowPitch);
  slicePitch = pitch("slice_pitch", slicePitch, saturatingMultiply(rowPitch, region[1]));
  return api::hostWindow(pointer, {0, rowPitch, slicePitch});
}

Window bufferSide(const Queue& queue, cl_mem handle, const Image& image, size_t offset,
                  const Size3& region) {
  core::Buffer& buffer = api::getBuffer(handle, queue.context());
  require(image.type() != CL_MEM_OBJECT_IMAGE1D_BUFFER || image.parent() != &buffer,
          CL_INVALID_MEM_OBJECT, "the image was made from this very buffer");
  return {buffer, packed(api::rangeOf(buffer, offset, volume(region)).offset, region)};
}

} // namespace

cl_int clEnqueueReadImage(cl_command_queue queueHandle, cl_mem imageHandle, cl_bool blocking,
                          const size_t* origin, const size_t* region, size_t rowPitch,
                          size_t slicePitch, void* pointer, cl_uint waitCount,
                          const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    Queue& queue = api::get(queueHandle);
    Image& image = imageFor(queue, imageHandle);
    api::requireHostReadable(image);
    const Part from = partOf(image, origin, region);
    const Window to = hostSide(image, from.region, rowPitch, slicePitch, pointer);
    api::submit(makeRef<Copy>(queue, CL_COMMAND_READ_IMAGE, to, from.window, from.region),
                {waitCount, waitList}, event, blocking);
  });
}

cl_int clEnqueueWriteImage(cl_command_queue queueHandle, cl_mem imageHandle, cl_bool blocking,
                           const size_t* origin, const size_t* region, size_t rowPitch,
                           size_t slicePitch, const void* pointer, cl_uint waitCount,
                           const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    Queue& queue = api::get(queueHandle);
    Image& image = imageFor(queue, imageHandle);
    api::requireHostWritable(image);
    const Part to = partOf(image, origin, region);
    const Window from = hostSide(image, to.region, rowPitch, slicePitch, pointer);
    api::submit(makeRef<Copy>(queue, CL_COMMAND_WRITE_IMAGE, to.window, from, to.region),
                {waitCount, waitList}, event, blocking);
  });
}

cl_int clEnqueueCopyImage(cl_command_queue queueHandle, cl_mem sourceHandle, cl_mem targetHandle,
                          const size_t* sourceOrigin, const size_t* targetOrigin,
                          const size_t* region, cl_uint waitCount, const cl_event* waitList,
                          cl_event* event) {
  return api::call([&] {
    Queue& queue = api::get(queueHandle);
    Image& source = imageFor(queue, sourceHandle);
    Image& target = imageFor(queue, targetHandle);
    require(&source.format() == &target.format(), CL_IMAGE_FORMAT_MISMATCH,
            "src_image and dst_image differ in format");
    const Part from = partOf(source, sourceOrigin, region),
               to = partOf(target, targetOrigin, region);
    api::submit(api::copyWithin(queue, CL_COMMAND_COPY_IMAGE, to.window, from.window, to.region),
                {waitCount, waitList}, event);
  });
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queueHandle, cl_mem imageHandle, cl_mem buffer,
                                  const size_t* origin, const size_t* region, size_t offset,
                                  cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    Queue& queue = api::get(queueHandle);
    Image& image = imageFor(queue, imageHandle);
    const Part from = partOf(image, origin, region);
    const Window to = bufferSide(queue, buffer, image, offset, from.region);
    api::submit(
        api::copyWithin(queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, to, from.window, from.region),
        {waitCount, waitList}, event);
  });
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queueHandle, cl_mem buffer, cl_mem imageHandle,
                                  size_t offset, const size_t* origin, const size_t* region,
                                  cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    Queue& queue = api::get(queueHandle);
    Image& image = imageFor(queue, imageHandle);
    const Part to = partOf(image, origin, region);
    const Window from = bufferSide(queue, buffer, image, offset, to.region);
    api::submit(api::copyWithin(queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, to.window, from, to.region),
                {waitCount, waitList}, event);
  });
}

cl_int clEnqueueFillImage(cl_command_queue queueHandle, cl_mem imageHandle, const void* color,
                          const size_t* origin, const size_t* region, cl_uint waitCount,
                          const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    Queue& queue = api::get(queueHandle);
    Image& image = imageFor(queue, imageHandle);
    require(color, CL_INVALID_VALUE, "fill_color is NULL");
    const Part to = partOf(image, origin, region);
    const auto pixel = hostlib::encodePixel(image.format(), color);
    api::submit(makeRef<core::Fill>(queue, CL_COMMAND_FILL_IMAGE, to.window,
                                    std::span(pixel).first(image.format().size), to.region),
                {waitCount, waitList}, event);
  });
}

void* clEnqueueMapImage(cl_command_queue queueHandle, cl_mem imageHandle, cl_bool blocking,
                        cl_map_flags flags, const size_t* origin, const size_t* region,
                        size_t* rowPitch, size_t* slicePitch, cl_uint waitCount,
                        const cl_event* waitList, cl_event* event, cl_int* errorCode) {
  return api::produce(errorCode, [&] {
    Queue& queue = api::get(queueHandle);
    Image& image = imageFor(queue, imageHandle);
    const core::ImageShape& shape = image.shape();
    const Part part = partOf(image, origin, region);
    require(rowPitch, CL_INVALID_VALUE, "image_row_pitch is NULL");
    require(slicePitch || !shape.hasSlices(), CL_INVALID_VALUE, "image_slice_pitch is NULL");
    void* pointer = api::map(queue, CL_COMMAND_MAP_IMAGE, part.window, part.region, flags,
                             {waitCount, waitList}, event, blocking);
    *rowPitch = shape.rowPitch;
    if (slicePitch) *slicePitch = shape.hasSlices() ? shape.slicePitch : 0;
    return pointer;
  });
}
