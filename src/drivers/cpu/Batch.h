// Many launches at once, as when each work-item of a kernel has enqueued one of its own.
#pragma once

#include "drivers/Device.h"

namespace cruller::cpu {

/// A launch that is large beside the rest gets all threads. The others get one each.
void launchBatch(std::span<const drivers::Launch> launches, unsigned threads);

} // namespace cruller::cpu
