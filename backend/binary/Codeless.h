// An executable that has its notes and its bitcode but no machine code, and so is built again
// wherever it is loaded. Under the checker, the application gets one in place of code that would
// never run.
#pragma once

#include "binary/Request.h"

namespace cruller::binary {

inline constexpr std::string_view noProcessor = "none";

inline DeviceProfile codeless(DeviceProfile device) {
  device.target.processor = noProcessor;
  return device;
}

inline bool isCodeless(const Target& target) { return target.processor == noProcessor; }

} // namespace cruller::binary
