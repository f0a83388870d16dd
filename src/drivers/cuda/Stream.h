// A queue's commands on a GPU. No operation blocks its caller.
#pragma once

#include "drivers/Device.h"
#include "drivers/cuda/Staging.h"

namespace cruller::cuda {

std::unique_ptr<drivers::Stream> createStream(Gpu& gpu, Staging& staging);

} // namespace cruller::cuda
