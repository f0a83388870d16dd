#pragma once

#include "core/Command.h"

namespace cruller::core {

/// A function of the application's, with buffers among its arguments.
class NativeCall final : public Command {
public:
  using Function = void(CL_CALLBACK*)(void* arguments);

  NativeCall(Queue& queue, Function function, std::span<const std::byte> arguments);

  /// The buffer's address takes the place of the pointer at this offset in the arguments.
  void bind(Memory& buffer, size_t offset);

private:
  bool isBrief() const override { return false; }
  void run() override;

  const Function function_;
  std::vector<std::byte> arguments_;
};

} // namespace cruller::core
