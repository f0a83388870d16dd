#include "core/Image.h"

namespace cruller::core {

Image::Image(Context& context, const MemoryRequest& request, const abi::PixelFormat& format,
             const ImageShape& shape)
    : Memory(context, request, shape.size()), format_(format), shape_(shape) {
  // The application's memory may end with the last pixel, short of the padding.
  copyInitialContents(layoutAt({}).end(inBytes(shape.extent)));
}

uint64_t Image::descriptor(Device& device) {
  std::lock_guard lock(descriptorMutex_);
  std::unique_ptr<drivers::ImageView>& view = descriptors_[&device.root()];
  if (!view) {
    const abi::Image image{.address = address(&device),
                           .width = static_cast<int32_t>(shape_.extent[0]),
                           .height = static_cast<int32_t>(shape_.extent[1]),
                           .depth = static_cast<int32_t>(shape_.extent[2]),
                           .rowPitch = static_cast<int32_t>(shape_.rowPitch / format_.size),
                           .slicePitch = static_cast<int32_t>(shape_.slicePitch / format_.size),
                           .format = format_};
    view = device.driver().view(image);
  }
  return view->handle();
}

uint64_t Sampler::flags() const {
  // The values are those of Clang's opencl-c-base.h.
  uint64_t flags =
      (mode_.normalizedCoordinates ? 1 : 0) | (mode_.filter == CL_FILTER_LINEAR ? 0x20 : 0x10);
  switch (mode_.addressing) {
  case CL_ADDRESS_CLAMP_TO_EDGE: return flags | 2;
  case CL_ADDRESS_CLAMP: return flags | 4;
  case CL_ADDRESS_REPEAT: return flags | 6;
  case CL_ADDRESS_MIRRORED_REPEAT: return flags | 8;
  default: return flags;
  }
}

} // namespace cruller::core
