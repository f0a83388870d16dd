// Copies and fills, as operations on a CUDA stream. The GPU's context must be current.
#pragma once

#include "drivers/Device.h"
#include "drivers/cuda/Api.h"

namespace cruller::cuda {

/// Whether the region's bytes follow each other there.
bool isDense(const drivers::Place& place, const drivers::Size3& region);

/// Host memory at either end, unless it is pinned, has been read or written when this returns,
/// which may take as long as all that is in the stream.
void issueCopy(StreamHandle stream, drivers::Place to, drivers::Place from, drivers::Size3 region);

void issueFill(StreamHandle stream, drivers::Place to, std::span<const std::byte> pattern,
               drivers::Size3 region);

} // namespace cruller::cuda
