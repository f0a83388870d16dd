// The command that frees shared virtual memory. The others are those of Transfers.h.
#pragma once

#include "core/Command.h"

namespace cruller::core {

class FreeShared final : public Command {
public:
  using Callback = void(CL_CALLBACK*)(cl_command_queue, cl_uint count, void** pointers,
                                      void* userData);

  /// With a callback, the freeing is left to that.
  FreeShared(Queue& queue, std::span<void*> pointers, Callback callback, void* userData)
      : Command(queue, CL_COMMAND_SVM_FREE, Venue::Host),
        pointers_(pointers.begin(), pointers.end()), callback_(callback), userData_(userData) {}

private:
  bool isBrief() const override { return !callback_ && context().sharesHostMemory(); }
  void run() override;

  std::vector<void*> pointers_;
  const Callback callback_;
  void* const userData_;
};

} // namespace cruller::core
