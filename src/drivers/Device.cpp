#include "drivers/Device.h"

namespace cruller::drivers {
namespace {

class StoredDescriptor final : public ImageView {
public:
  StoredDescriptor(Device& device, const abi::Image& image)
      : storage_(device.allocate(sizeof image)) {
    storage_->write(0, std::as_bytes(std::span(&image, 1)));
  }

  uint64_t handle() const override { return storage_->address(); }

private:
  std::unique_ptr<Storage> storage_;
};

} // namespace

std::unique_ptr<ImageView> Device::view(const abi::Image& image) {
  return std::make_unique<StoredDescriptor>(*this, image);
}

} // namespace cruller::drivers
