#pragma once

#include "core/Object.h"
#include "drivers/Device.h"

#include <memory>
#include <span>
#include <vector>

namespace cruller::core {

/// There is one, and it is never destroyed.
class Platform final : public Object<_cl_platform_id> {
public:
  explicit Platform(std::vector<std::unique_ptr<drivers::Device>> devices);

  /// The first is the default device.
  std::span<const Ref<Device>> devices() const { return devices_; }

private:
  std::vector<Ref<Device>> devices_;
};

class Device final : public Object<_cl_device_id> {
public:
  using Partition = std::vector<cl_device_partition_property>;

  Device(Platform& platform, std::unique_ptr<drivers::Device> driver);
  /// A sub-device. `partition` is how the application asked for it.
  Device(Device& parent, unsigned computeUnits, Partition partition);

  Platform& platform() const { return platform_; }
  drivers::Device& driver() const { return *driver_; }
  const drivers::Capabilities& capabilities() const { return driver_->capabilities(); }
  const binary::DeviceProfile& profile() const { return capabilities().profile; }

  bool canPartition() const {
    return capabilities().canPartition && capabilities().computeUnits > 1;
  }
  /// Null for a root device.
  Device* parent() const { return parent_.get(); }
  Device& root() { return parent_ ? parent_->root() : *this; }
  const Partition& partition() const { return partition_; }

private:
  Platform& platform_;
  Ref<Device> parent_;
  std::unique_ptr<drivers::Device> driver_;
  Partition partition_;
};

} // namespace cruller::core
