// An image on a GPU: its descriptor, and its texture objects over the same memory.
#pragma once

#include "drivers/Device.h"
#include "drivers/cuda/Gpu.h"

#include <map>

namespace cruller::cuda {

class ImageView final : public drivers::ImageView {
public:
  /// `stored` holds the descriptor in the GPU's memory.
  ImageView(Gpu& gpu, const abi::Image& image, std::unique_ptr<drivers::ImageView> stored);
  ~ImageView() override;

  uint64_t handle() const override { return reinterpret_cast<uint64_t>(this); }
  static ImageView& withHandle(uint64_t handle) { return *reinterpret_cast<ImageView*>(handle); }

  const abi::Image& descriptor() const { return image_; }
  const Address& descriptorAddress() const { return descriptorAddress_; }

  /// Whether the texture units can read this format, at this address and pitch.
  bool hasTextures() const { return resource_.has_value(); }
  /// For a sampler of these CLK_* flags. It is made when first needed, with the context current.
  const TextureHandle& texture(uint32_t sampler);

private:
  Gpu& gpu_;
  const abi::Image image_;
  const std::unique_ptr<drivers::ImageView> stored_;
  const Address descriptorAddress_ = stored_->handle();
  const std::optional<PitchedResource> resource_;

  std::mutex mutex_;
  std::map<uint32_t, TextureHandle> textures_;
};

} // namespace cruller::cuda
