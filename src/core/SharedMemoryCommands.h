// The commands on shared virtual memory that are neither copies nor fills.
#pragma once

#include "core/Command.h"

namespace cruller::core {

/// Tells the device where bytes are wanted next, which is all there is to a map, an unmap and a
/// migration.
class Prefetch final : public Command {
public:
  Prefetch(Queue& queue, cl_command_type type, bool toHost)
      : Command(queue, type, Venue::Stream), toHost_(toHost) {}

  /// Does nothing for the system's memory, which has no allocation.
  void add(SharedMemory::Allocation allocation, const void* pointer, size_t size);

private:
  struct Part {
    SharedMemory::Allocation allocation;
    uint64_t address;
    size_t size;
  };

  bool isBrief() const override { return true; }
  void run() override;
  void dropResources() override { parts_.clear(); }

  const bool toHost_;
  std::vector<Part> parts_;
};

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
