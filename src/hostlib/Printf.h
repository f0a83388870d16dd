// The host's end of printf: turns the records that a launch has left into text.
#pragma once

#include <cruller/Launch.h>

#include <span>
#include <string>

namespace cruller::hostlib {

/// The buffer starts a launch with `used` at zero, and its capacity is a multiple of 8 below 2^31.
/// Afterwards, `used` above `capacity` means that some calls found no room and returned -1.
///
/// Calls appear in the order in which they ran, except that the pieces of one work-item's line are
/// brought together where lines would otherwise mix. The text does not depend on the locale.
std::string formatPrintf(const abi::PrintfBuffer& buffer, std::span<const std::string> formats);

} // namespace cruller::hostlib
