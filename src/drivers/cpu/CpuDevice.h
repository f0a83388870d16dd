#pragma once

#include "drivers/Device.h"

namespace cruller::cpu {

/// The processors that this process may use, as one device.
std::unique_ptr<drivers::Device> createDevice();

} // namespace cruller::cpu
