// The image formats that kernels can use, and their pixels as the host writes them.
#pragma once

#include <cruller/ImageDescriptor.h>

#include <array>
#include <cstddef>
#include <span>

namespace cruller::hostlib {

/// Kernels read and write these in every type of image; CL_DEPTH only in 2-D images and arrays.
std::span<const abi::PixelFormat> pixelFormats();

/// By cl_channel_order and cl_channel_type. Null if the format is not supported.
const abi::PixelFormat* findPixelFormat(uint32_t order, uint32_t type);

/// The first format.size bytes are the pixel for a fill colour as clEnqueueFillImage takes it.
std::array<std::byte, 16> encodePixel(const abi::PixelFormat& format, const void* color);

} // namespace cruller::hostlib
