#pragma once

#include "core/Memory.h"
#include "core/Region.h"
#include "cruller/ImageDescriptor.h"

namespace cruller::core {

/// Images lie in memory row by row, so mapping one costs nothing.
struct ImageShape {
  cl_mem_object_type type = 0;
  /// In pixels, rows and slices, and 1 where the type has no such dimension. The images of an
  /// array are slices, also those of a 1-D array.
  Size3 extent{1, 1, 1};
  size_t rowPitch = 0;
  size_t slicePitch = 0;
  /// As the application gave or implied it. The driver may have padded the rows further.
  size_t givenRowPitch = 0;

  bool isArray() const {
    return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  }
  bool hasRows() const {
    return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
           type == CL_MEM_OBJECT_IMAGE3D;
  }
  bool hasSlices() const { return isArray() || type == CL_MEM_OBJECT_IMAGE3D; }
  size_t size() const { return slicePitch * extent[2]; }
};

class Image final : public Memory {
public:
  /// The same on every device, as they follow from the kernels' 32-bit pixel indices.
  static constexpr size_t maxSide2d = 32768;
  static constexpr size_t maxSide3d = 2048;
  static constexpr size_t maxArraySize = 2048;
  static constexpr size_t maxPixels = (size_t{1} << 31) - 1;
  static size_t maxBufferWidth(const drivers::Capabilities& device) {
    return std::min<size_t>(device.maxAllocationSize / 16, size_t{1} << 28);
  }

  Image(Context& context, const MemoryRequest& request, const abi::PixelFormat& format,
        const ImageShape& shape);
  /// A view of a buffer or of another image.
  Image(Memory& parent, MemoryRequest request, const abi::PixelFormat& format,
        const ImageShape& shape)
      : Memory(parent, std::move(request), {0, shape.size()}), format_(format), shape_(shape) {}

  cl_mem_object_type type() const override { return shape_.type; }
  const abi::PixelFormat& format() const { return format_; }
  const ImageShape& shape() const { return shape_; }

  /// Both take pixels, rows and slices.
  Size3 inBytes(const Size3& pixels) const {
    return {pixels[0] * format_.size, pixels[1], pixels[2]};
  }
  Layout layoutAt(const Size3& origin) const {
    return Layout{0, shape_.rowPitch, shape_.slicePitch}.at(inBytes(origin));
  }

  /// What stands for it in the arguments of this device's kernels.
  uint64_t descriptor(Device& device);

private:
  const abi::PixelFormat& format_;
  const ImageShape shape_;

  std::mutex descriptorMutex_;
  std::map<const Device*, std::unique_ptr<drivers::ImageView>> descriptors_;
};

} // namespace cruller::core
