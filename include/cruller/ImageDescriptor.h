// What a kernel's image argument points to. The built-in library reads this file as OpenCL C; any
// change needs a new launchVersion.
#pragma once

#ifdef __cplusplus
#include <cstdint>
namespace cruller::abi {
#endif

/// What the bits of a channel mean.
enum ChannelEncoding {
  ChannelInteger,
  ChannelNormalized,
  ChannelHalf,
  ChannelFloat,
};

/// The commonest formats have code of their own at each read and write.
enum PixelLayout {
  /// CL_RGBA with channels of 32 bits.
  LayoutFourWords,
  /// CL_R or CL_DEPTH with a channel of 32 bits.
  LayoutOneWord,
  /// CL_RGBA with CL_UNORM_INT8 or CL_UNSIGNED_INT8.
  LayoutFourBytes,
  LayoutOther,
};

/// An image format as numbers to compute with, so that one short piece of code reads them all.
/// The arrays hold red, green, blue and alpha.
struct PixelFormat {
  /// The position of the component's lowest bit in the pixel.
  uint32_t shift[4];
  /// The component's bits after that shift. Zero if the format lacks it.
  uint32_t mask[4];
  /// The same for writing. It is zero also where the component only repeats red.
  uint32_t writeMask[4];
  /// The highest bit of the mask in a signed format, or else zero.
  uint32_t signBit[4];
  /// In a normalized format, the integer that stands for 1, and its reciprocal.
  float unit[4];
  float scale[4];
  /// The bits of the 1 that a read returns for a missing alpha, or else zero.
  uint32_t missingAlpha;
  uint32_t encoding;
  uint32_t layout;
  /// In bytes: 1, 2, 4, 8 or 16.
  uint32_t size;
  /// The cl_channel_order and cl_channel_type.
  uint32_t order;
  uint32_t type;
};

/// An image spans fewer than 2^31 pixels, padding included. Pixels of two bytes lie at even
/// addresses.
struct Image {
  /// The device address of the first pixel.
  uint64_t address;
  /// 1 where the image has no such dimension.
  int32_t width;
  int32_t height;
  /// Of a 3-D image; or the number of images in a 1-D or 2-D array.
  int32_t depth;
  /// In pixels. Slices are those of a 3-D image, or the images of a 1-D or 2-D array.
  int32_t rowPitch;
  int32_t slicePitch;
  struct PixelFormat format;
};

#ifdef __cplusplus
} // namespace cruller::abi
#endif
