#include "core/NativeCall.h"

#include "support/Error.h"

#include <cstring>

namespace cruller::core {

NativeCall::NativeCall(Queue& queue, Function function, std::span<const std::byte> arguments)
    : Command(queue, CL_COMMAND_NATIVE_KERNEL, Venue::Host), function_(function),
      arguments_(arguments.begin(), arguments.end()) {}

void NativeCall::bind(Memory& buffer, size_t offset) {
  std::byte* address = buffer.hostAddress();
  std::memcpy(&arguments_[offset], &address, sizeof address);
  use(buffer, {0, buffer.size()}, Access::Write, nullptr);
}

void NativeCall::run() {
  try {
    function_(arguments_.empty() ? nullptr : arguments_.data());
  } catch (const std::exception& error) {
    // Or it would be taken for the driver's own fault.
    fail(CL_OUT_OF_RESOURCES, "the application's function threw an exception: {}", error.what());
  }
}

} // namespace cruller::core
