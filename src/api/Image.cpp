#include "api/Info.h"
#include "api/Memory.h"
#include "hostlib/ImageFormats.h"
#include "support/Arithmetic.h"

using namespace cruller;
using core::Image;
using core::ImageShape;

namespace {

bool isImageType(cl_mem_object_type type) {
  return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

bool suits(const abi::PixelFormat& format, cl_mem_object_type type) {
  return format.order != CL_DEPTH || type == CL_MEM_OBJECT_IMAGE2D ||
         type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
}

/// Whether the specification defines this format, supported or not.
bool isDefined(const cl_image_format& format) {
  const cl_channel_type type = format.image_channel_data_type;
  if (type < CL_SNORM_INT8 || type > CL_UNORM_INT_101010_2) return false;
  const bool packed =
      type == CL_UNORM_SHORT_565 || type == CL_UNORM_SHORT_555 || type == CL_UNORM_INT_101010;
  switch (const cl_channel_order order = format.image_channel_order) {
  case CL_RGB:
  case CL_RGBx: return packed;
  default:
    return order >= CL_R && order <= CL_ABGR && !packed &&
           (type != CL_UNORM_INT_101010_2 || order == CL_RGBA);
  }
}

const abi::PixelFormat& readFormat(const cl_image_format* format, cl_mem_object_type type) {
  const cl_uint order = format->image_channel_order, channel = format->image_channel_data_type;
  const abi::PixelFormat* found = hostlib::findPixelFormat(order, channel);
  require(found && suits(*found, type), CL_IMAGE_FORMAT_NOT_SUPPORTED,
          "channel order {:#x} with data type {:#x} is not supported for this type of image", order,
          channel);
  return *found;
}

size_t widthLimit(const core::Context& context, cl_mem_object_type type) {
  if (type == CL_MEM_OBJECT_IMAGE3D) return Image::maxSide3d;
  if (type != CL_MEM_OBJECT_IMAGE1D_BUFFER) return Image::maxSide2d;
  size_t limit = 0;
  for (const auto& device : context.devices())
    limit = std::max(limit, Image::maxBufferWidth(device->capabilities()));
  return limit;
}

ImageShape readShape(const core::Context& context, const cl_image_desc& desc, size_t pixelSize,
                     bool hasMemory) {
  ImageShape shape{desc.image_type};
  auto side = [](const char* name, size_t size, size_t limit) {
    require(size >= 1 && size <= limit, CL_INVALID_IMAGE_SIZE, "{} {} is not between 1 and {}",
            name, size, limit);
    return size;
  };
  const size_t limit = widthLimit(context, shape.type);
  shape.extent[0] = side("image_width", desc.image_width, limit);
  if (shape.hasRows()) shape.extent[1] = side("image_height", desc.image_height, limit);
  if (shape.isArray())
    shape.extent[2] = side("image_array_size", desc.image_array_size, Image::maxArraySize);
  else if (shape.hasSlices())
    shape.extent[2] = side("image_depth", desc.image_depth, limit);

  const size_t slicePitch = shape.hasSlices() ? desc.image_slice_pitch : 0;
  require(hasMemory || (desc.image_row_pitch == 0 && slicePitch == 0), CL_INVALID_IMAGE_DESCRIPTOR,
          "the pitches must be 0 for an image that is given no memory");
  auto pitch = [](const char* name, size_t given, size_t unit, size_t count) {
    const size_t least = saturatingMultiply(unit, count);
    require(given == 0 || (given >= least && given % unit == 0), CL_INVALID_IMAGE_DESCRIPTOR,
            "{} {} is not a multiple of {} from {} up", name, given, unit, least);
    return std::max(given, least);
  };
  shape.rowPitch = pitch("image_row_pitch", desc.image_row_pitch, pixelSize, shape.extent[0]);
  shape.givenRowPitch = shape.rowPitch;
  shape.slicePitch = pitch("image_slice_pitch", slicePitch, shape.rowPitch, shape.extent[1]);

  require(saturatingMultiply(shape.slicePitch / pixelSize, shape.extent[2]) <= Image::maxPixels,
          CL_INVALID_IMAGE_SIZE, "the image spans more than {} pixels", Image::maxPixels);
  return shape;
}

/// The order that stores the same bytes, and reads them as they are.
cl_channel_order storedOrder(cl_channel_order order) {
  switch (order) {
  case CL_sRGBA: return CL_RGBA;
  case CL_sBGRA: return CL_BGRA;
  case CL_DEPTH: return CL_R;
  default: return order;
  }
}

/// Pads the rows of a 2-D image as the context's devices like them, where it then still fits.
ImageShape padded(const core::Context& context, const ImageShape& shape, size_t pixelSize) {
  if (shape.type != CL_MEM_OBJECT_IMAGE2D) return shape;
  ImageShape result = shape;
  size_t room = pixelSize * Image::maxPixels;
  for (const auto& device : context.devices()) {
    result.rowPitch = alignUp(result.rowPitch, device->capabilities().preferredPitchMultiple);
    room = std::min<size_t>(room, device->capabilities().maxAllocationSize);
  }
  result.slicePitch = result.rowPitch * shape.extent[1];
  return result.size() <= room ? result : shape;
}

/// A 2-D image may be seen with another channel order, where that leaves the bytes as they are.
ImageShape viewOfImage(const Image& parent, const abi::PixelFormat& format,
                       const cl_image_desc& desc) {
  const ImageShape& shape = parent.shape();
  require(desc.image_type == CL_MEM_OBJECT_IMAGE2D && shape.type == desc.image_type &&
              desc.image_width == shape.extent[0] && desc.image_height == shape.extent[1] &&
              (desc.image_row_pitch == 0 || desc.image_row_pitch == shape.givenRowPitch),
          CL_INVALID_IMAGE_DESCRIPTOR, "image_desc does not describe the 2-D image in mem_object");
  const abi::PixelFormat& own = parent.format();
  require(format.type == own.type && storedOrder(format.order) == storedOrder(own.order),
          CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "image_format does not suit the image in mem_object");
  return shape;
}

ImageShape viewOfBuffer(const core::Memory& buffer, const abi::PixelFormat& format,
                        const cl_image_desc& desc) {
  require(desc.image_type == CL_MEM_OBJECT_IMAGE2D ||
              desc.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER,
          CL_INVALID_IMAGE_DESCRIPTOR, "this type of image cannot be made from a buffer");
  const ImageShape shape = readShape(buffer.context(), desc, format.size, true);
  require(shape.size() <= buffer.size(), CL_INVALID_IMAGE_DESCRIPTOR,
          "the image takes {} bytes, and the buffer has {}", shape.size(), buffer.size());
  return shape;
}

/// Kernels load the aligned word that holds a small pixel, so none may straddle two.
void requireAlignedPixels(const abi::PixelFormat& format, const void* hostPointer, cl_int code) {
  require(format.size != 2 || reinterpret_cast<uintptr_t>(hostPointer) % 2 == 0, code,
          "host_ptr is not aligned to the 2 bytes of a pixel");
}

Ref<Image> createImage(cl_context contextHandle, const cl_mem_properties* properties,
                       cl_mem_flags flags, const cl_image_format* imageFormat,
                       const cl_image_desc* desc, void* hostPointer) {
  core::Context& context = api::get(contextHandle);
  require(context.hasImages(), CL_INVALID_OPERATION, "no device of the context has images");
  // It only selects formats, but some applications pass it on.
  flags &= ~CL_MEM_KERNEL_READ_AND_WRITE;
  api::checkMemoryFlags(flags);
  require(imageFormat && isDefined(*imageFormat), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
          "image_format is NULL, or not a format that OpenCL defines");
  require(desc && isImageType(desc->image_type), CL_INVALID_IMAGE_DESCRIPTOR,
          "image_desc is NULL, or its image_type is not a type of image");
  require(desc->num_mip_levels == 0 && desc->num_samples == 0, CL_INVALID_IMAGE_DESCRIPTOR,
          "num_mip_levels and num_samples must be 0");
  const abi::PixelFormat& format = readFormat(imageFormat, desc->image_type);

  if (!desc->mem_object && desc->image_type != CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    const core::MemoryRequest request = api::readRequest(properties, flags, hostPointer);
    const ImageShape shape = readShape(context, *desc, format.size, hostPointer);
    api::requireAllocatable(context, shape.size(), CL_MEM_OBJECT_ALLOCATION_FAILURE);
    if (!(flags & CL_MEM_USE_HOST_PTR))
      return makeRef<Image>(context, request, format, padded(context, shape, format.size));
    requireAlignedPixels(format, hostPointer, CL_INVALID_HOST_PTR);
    return makeRef<Image>(context, request, format, shape);
  }

  core::Memory& parent = api::get(desc->mem_object, CL_INVALID_IMAGE_DESCRIPTOR);
  require(&parent.context() == &context, CL_INVALID_IMAGE_DESCRIPTOR,
          "mem_object belongs to another context");
  require(!parent.isPipe(), CL_INVALID_IMAGE_DESCRIPTOR, "mem_object is a pipe");
  requireAlignedPixels(format, parent.hostPointer(), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  const cl_mem_flags inherited = api::viewFlags(parent, flags);
  core::MemoryRequest request = api::readRequest(properties, flags, hostPointer);
  request.flags = inherited;
  return makeRef<Image>(parent, std::move(request), format,
                        parent.isBuffer()
                            ? viewOfBuffer(parent, format, *desc)
                            : viewOfImage(static_cast<Image&>(parent), format, *desc));
}

/// The functions of OpenCL 1.1 have no descriptor, and so blame the size for a bad pitch.
Ref<Image> createOldImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                          const cl_image_desc& desc, void* hostPointer) {
  try {
    return createImage(context, nullptr, flags, format, &desc, hostPointer);
  } catch (const Error& error) {
    if (error.code() != CL_INVALID_IMAGE_DESCRIPTOR) throw;
    throw Error(CL_INVALID_IMAGE_SIZE, error.what());
  }
}

} // namespace

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                     const cl_image_desc* desc, void* hostPointer, cl_int* errorCode) {
  return api::create(
      errorCode, [&] { return createImage(context, nullptr, flags, format, desc, hostPointer); });
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties* properties,
                                   cl_mem_flags flags, const cl_image_format* format,
                                   const cl_image_desc* desc, void* hostPointer,
                                   cl_int* errorCode) {
  return api::create(errorCode, [&] {
    return createImage(context, properties, flags, format, desc, hostPointer);
  });
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                       size_t width, size_t height, size_t rowPitch, void* hostPointer,
                       cl_int* errorCode) {
  return api::create(errorCode, [&] {
    return createOldImage(context, flags, format,
                          {CL_MEM_OBJECT_IMAGE2D, width, height, 1, 1, rowPitch}, hostPointer);
  });
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                       size_t width, size_t height, size_t depth, size_t rowPitch,
                       size_t slicePitch, void* hostPointer, cl_int* errorCode) {
  return api::create(errorCode, [&] {
    api::get(context);
    require(depth > 1, CL_INVALID_IMAGE_SIZE, "image_depth must be more than 1");
    return createOldImage(context, flags, format,
                          {CL_MEM_OBJECT_IMAGE3D, width, height, depth, 1, rowPitch, slicePitch},
                          hostPointer);
  });
}

cl_int clGetSupportedImageFormats(cl_context contextHandle, cl_mem_flags flags,
                                  cl_mem_object_type type, cl_uint capacity,
                                  cl_image_format* formats, cl_uint* count) {
  return api::call([&] {
    const core::Context& context = api::get(contextHandle);
    api::checkMemoryFlags(flags & ~CL_MEM_KERNEL_READ_AND_WRITE);
    require(isImageType(type), CL_INVALID_VALUE, "image_type {:#x} is not a type of image", type);
    require(!formats || capacity != 0, CL_INVALID_VALUE, "num_entries is 0");
    cl_uint found = 0;
    for (const abi::PixelFormat& format : hostlib::pixelFormats()) {
      if (!context.hasImages() || !suits(format, type)) continue;
      if (formats && found < capacity) formats[found] = {format.order, format.type};
      ++found;
    }
    if (count) *count = found;
  });
}

cl_int clGetImageInfo(cl_mem handle, cl_image_info name, size_t capacity, void* value,
                      size_t* size) {
  return api::call([&] {
    const Image& image = api::getImage(handle);
    const ImageShape& shape = image.shape();
    api::InfoWriter out(capacity, value, size);
    switch (name) {
    case CL_IMAGE_FORMAT:
      return out.write<cl_image_format>({image.format().order, image.format().type});
    case CL_IMAGE_ELEMENT_SIZE: return out.write<size_t>(image.format().size);
    case CL_IMAGE_ROW_PITCH: return out.write<size_t>(shape.givenRowPitch);
    case CL_IMAGE_SLICE_PITCH: return out.write<size_t>(shape.hasSlices() ? shape.slicePitch : 0);
    case CL_IMAGE_WIDTH: return out.write<size_t>(shape.extent[0]);
    case CL_IMAGE_HEIGHT: return out.write<size_t>(shape.hasRows() ? shape.extent[1] : 0);
    case CL_IMAGE_DEPTH:
      return out.write<size_t>(shape.type == CL_MEM_OBJECT_IMAGE3D ? shape.extent[2] : 0);
    case CL_IMAGE_ARRAY_SIZE: return out.write<size_t>(shape.isArray() ? shape.extent[2] : 0);
    case CL_IMAGE_BUFFER:
      return out.write<cl_mem>(
          image.parent() && image.parent()->isBuffer() ? image.parent()->handle() : nullptr);
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES: return out.write<cl_uint>(0);
    default: out.unknown(name);
    }
  });
}
