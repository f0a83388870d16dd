// The bookkeeping of pipes. Kernels copy the packets themselves.
//
// No work-item ever waits for another, so those in the lanes of one vector cannot block each other.
// A producer and a consumer may run at the same time.
#pragma once

#include "cruller/Pipe.h"

#include <cstdint>

namespace cruller::hostlib {

/// All `count` packets, or CRULLER_NO_RESERVATION.
uint64_t reservePackets(abi::Pipe& pipe, abi::PipeSide side, uint32_t count);
void commitPackets(abi::Pipe& pipe, abi::PipeSide side, uint32_t count);
/// Those that could be read now.
uint32_t countPackets(abi::Pipe& pipe);

} // namespace cruller::hostlib
