// Copies and fills in host memory, on up to `threads` threads where they are large.
#pragma once

#include "drivers/Device.h"

namespace cruller::cpu {

void copy(drivers::Place to, drivers::Place from, drivers::Size3 region, unsigned threads);

/// The pattern's size is a power of two up to 128, and divides the length of a row.
void fill(drivers::Place to, std::span<const std::byte> pattern, drivers::Size3 region,
          unsigned threads);

} // namespace cruller::cpu
