#pragma once

#include "drivers/Device.h"

namespace cruller::cuda {

/// One for each visible NVIDIA GPU. CUDA starts when a device's capabilities are first read.
std::vector<std::unique_ptr<drivers::Device>> createDevices();

} // namespace cruller::cuda
