#include "core/Device.h"

namespace cruller::core {

Platform::Platform(std::vector<std::unique_ptr<drivers::Device>> devices) {
  for (auto& driver : devices) devices_.push_back(makeRef<Device>(*this, std::move(driver)));
}

Device::Device(Platform& platform, std::unique_ptr<drivers::Device> driver)
    : platform_(platform), driver_(std::move(driver)) {}

Device::Device(Device& parent, unsigned computeUnits, Partition partition)
    : platform_(parent.platform()), parent_(parent),
      driver_(parent.driver().partition(computeUnits)), partition_(std::move(partition)) {}

} // namespace cruller::core
