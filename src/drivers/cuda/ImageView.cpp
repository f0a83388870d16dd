#include "drivers/cuda/ImageView.h"

#include "cruller/Sampler.h"

#include <utility>

namespace cruller::cuda {
namespace {

/// 0 for the orders whose channels a texture would not put in their places.
unsigned channelsOf(cl_channel_order order) {
  switch (order) {
  case CL_R:
  case CL_DEPTH: return 1;
  case CL_RG: return 2;
  case CL_RGBA: return 4;
  default: return 0;
  }
}

std::optional<ChannelFormat> formatOf(cl_channel_type type) {
  using enum ChannelFormat;
  switch (type) {
  case CL_UNORM_INT8:
  case CL_UNSIGNED_INT8: return Unsigned8;
  case CL_UNORM_INT16:
  case CL_UNSIGNED_INT16: return Unsigned16;
  case CL_UNSIGNED_INT32: return Unsigned32;
  case CL_SIGNED_INT8: return Signed8;
  case CL_SNORM_INT16:
  case CL_SIGNED_INT16: return Signed16;
  case CL_SIGNED_INT32: return Signed32;
  case CL_HALF_FLOAT: return Half;
  case CL_FLOAT: return Float;
  // The units filter CL_SNORM_INT8 less exactly than the conformance suite asks.
  default: return std::nullopt;
  }
}

std::optional<PitchedResource> resourceOf(const Gpu& gpu, const abi::Image& image) {
  using enum DeviceAttribute;
  const unsigned channels = channelsOf(image.format.order);
  const std::optional<ChannelFormat> format = formatOf(image.format.type);
  const size_t pitch = size_t{image.format.size} * image.rowPitch;
  if (channels == 0 || !format || image.address % gpu.attribute(TextureAlignment) != 0 ||
      pitch % gpu.attribute(TexturePitchAlignment) != 0 ||
      std::cmp_greater(pitch, gpu.attribute(MaxTexturePitch)))
    return std::nullopt;
  return PitchedResource{.address = image.address,
                         .format = *format,
                         .channels = channels,
                         .width = static_cast<size_t>(image.width),
                         .height = static_cast<size_t>(image.height),
                         .pitch = pitch};
}

TextureSampling samplingOf(uint32_t sampler, bool readsIntegers) {
  using enum TextureSampling::Addressing;
  const bool normalized = sampler & abi::samplerNormalized;
  const uint32_t wanted = sampler & abi::samplerAddressing;
  // Where the sampler leaves it open, no read leaves the image.
  TextureSampling::Addressing addressing = wanted == abi::samplerClamp ? Border : Edge;
  if (normalized && wanted == abi::samplerRepeat) addressing = Wrap;
  if (normalized && wanted == abi::samplerMirroredRepeat) addressing = Mirror;
  return {.addressing = {addressing, addressing, addressing},
          .filters = sampler & abi::samplerLinear && !readsIntegers,
          .flags = (readsIntegers ? TextureSampling::readAsInteger : 0) |
                   (normalized ? TextureSampling::normalizedCoordinates : 0)};
}

} // namespace

ImageView::ImageView(Gpu& gpu, const abi::Image& image, std::unique_ptr<drivers::ImageView> stored)
    : gpu_(gpu), image_(image), stored_(std::move(stored)), resource_(resourceOf(gpu, image)) {}

ImageView::~ImageView() {
  Gpu::Current current(gpu_);
  for (auto [sampler, texture] : textures_) api().cuTexObjectDestroy(texture);
}

const TextureHandle& ImageView::texture(uint32_t sampler) {
  std::lock_guard lock(mutex_);
  if (auto found = textures_.find(sampler); found != textures_.end()) return found->second;
  const TextureSampling sampling =
      samplingOf(sampler, image_.format.encoding == abi::ChannelInteger);
  TextureHandle texture = 0;
  check(api().cuTexObjectCreate(&texture, &resource_.value(), &sampling, nullptr),
        "make a texture");
  return textures_[sampler] = texture;
}

} // namespace cruller::cuda
