#pragma once

#include "core/Command.h"
#include "core/Kernel.h"
#include "core/PrintfOutput.h"
#include "core/Region.h"

namespace cruller::core {

/// A kernel with its range, and its arguments as they were when it was enqueued.
class KernelLaunch final : public Command {
public:
  /// The arguments that are set to pointers, by index, each with its allocation if it has one.
  using Pointers = std::map<size_t, SharedMemory::Allocation>;

  /// `code` is the kernel's for the queue's device. Throws if the arguments cannot be launched
  /// with.
  KernelLaunch(Queue& queue, cl_command_type type, Kernel& kernel, const Kernel::Code& code,
               const drivers::Range& range);

  std::string_view name() const override { return code_.info->name; }
  std::string describeSize() const override;

private:
  void bindMemory(size_t index, const Memory::Weak& weak);
  void bindPointer(size_t index, const void* pointer);
  bool hidesOverlaps() const;
  void bind(size_t index, abi::MemoryArgument value);

  bool isBrief() const override;
  void run() override;
  void runWithChildren(drivers::Launch& launch);
  void collect() override;
  void dropResources() override;

  Ref<Kernel> kernel_;
  const Kernel::Code& code_;
  const drivers::Range range_;
  /// It may wait for the application to write to memory, and so must not hold up the caller.
  bool mayPollHost_ = false;
  Pointers pointers_;
  size_t localMemorySize_;
  boost::container::small_vector<std::byte, 128> block_;
  std::optional<PrintfOutput> output_;
  enqueue::QueueHandle defaultQueue_;
};

} // namespace cruller::core
