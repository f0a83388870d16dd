#include "core/Image.h"

namespace cruller::core {

Image::Image(Context& context, const MemoryRequest& request, const abi::PixelFormat& format,
             const ImageShape& shape)
    : Memory(context, request, shape.size()), format_(format), shape_(shape) {
  const Size3 region = inBytes(shape.extent);
  if (shape.rowPitch == shape.givenRowPitch) {
    // The application's memory may end with the last pixel, short of the padding.
    copyInitialContents(layoutAt({}).end(region));
  } else if (flags() & CL_MEM_COPY_HOST_PTR) {
    acquire(nullptr, {0, size()}, Access::Overwrite);
    for (size_t row = 0; row < region[1]; ++row)
      std::copy_n(static_cast<const std::byte*>(request.hostPointer) + row * shape.givenRowPitch,
                  region[0], hostAddress() + row * shape.rowPitch);
  }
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

} // namespace cruller::core
