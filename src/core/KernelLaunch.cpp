#include "core/KernelLaunch.h"

#include "core/CheckedArguments.h"
#include "core/DefaultQueues.h"
#include "core/Image.h"
#include "enqueue/Family.h"
#include "support/Arithmetic.h"
#include "support/Error.h"
#include "support/Mappings.h"

#include <cstring>

namespace cruller::core {

using binary::ArgumentKind;

KernelLaunch::KernelLaunch(Queue& queue, cl_command_type type, Kernel& kernel,
                           const Kernel::Code& code, const drivers::Range& range)
    : Command(queue, type, Venue::Stream), kernel_(kernel), code_(code), range_(range),
      localMemorySize_(code.info->localMemorySize),
      block_(kernel.argumentBlock().data(), std::to_address(kernel.argumentBlock().end())) {
  const size_t wanted = kernel.localMemorySize(code);
  const size_t available = queue.device().capabilities().localMemorySize;
  require(wanted <= available, CL_OUT_OF_RESOURCES,
          "the kernel {} needs {} bytes of local memory, and the device has {}", name(), wanted,
          available);
  if (code.info->enqueues) defaultQueue_ = defaultQueues::find(queue).forKernels;

  for (size_t index = 0; const Kernel::Argument& argument : kernel.arguments()) {
    require(argument.isSet, CL_INVALID_KERNEL_ARGS, "argument {} ({}) of the kernel {} is not set",
            index, code.info->arguments[index].name, name());
    if (argument.memory) bindMemory(index, argument.memory);
    if (argument.pointer) bindPointer(index, argument.pointer);
    if (argument.localSize != 0) {
      const size_t offset = alignUp(localMemorySize_, abi::memoryAlignment);
      bind(index, {offset, argument.localSize});
      localMemorySize_ = offset + argument.localSize;
    }
    ++index;
  }
}

void KernelLaunch::bindMemory(size_t index, const Memory::Weak& weak) {
  const binary::ArgumentInfo& argument = code_.info->arguments[index];
  Memory* memory = weak->load(std::memory_order_relaxed);
  require(memory, CL_INVALID_KERNEL_ARGS,
          "argument {} ({}) of the kernel {} is a memory object that has been released", index,
          argument.name, name());

  // A pointer to const is no promise: C allows the const to be cast away.
  const bool onlyReads =
      argument.kind == ArgumentKind::Constant ||
      (argument.kind == ArgumentKind::Image && argument.access == binary::ImageAccess::ReadOnly) ||
      memory->flags() & CL_MEM_READ_ONLY;
  // One that waits for a packet, or for room, needs the host to enqueue the other side.
  mayPollHost_ |= argument.kind == ArgumentKind::Pipe;
  mayPollHost_ |= argument.isVolatile && memory->flags() & CL_MEM_USE_HOST_PTR;
  Device& device = queue().device();
  use(*memory, {0, memory->size()}, onlyReads ? Access::Read : Access::Write, &device);
  bind(index,
       {argument.kind == ArgumentKind::Image ? static_cast<Image*>(memory)->descriptor(device)
                                             : memory->address(&device),
        memory->size()});
}

void KernelLaunch::bindPointer(size_t index, const void* pointer) {
  SharedMemory::Allocation allocation = context().sharedMemory().find(pointer);
  require(queue().device().capabilities().svm &
              (allocation ? CL_DEVICE_SVM_COARSE_GRAIN_BUFFER : CL_DEVICE_SVM_FINE_GRAIN_SYSTEM),
          CL_INVALID_OPERATION,
          "argument {} ({}) of the kernel {} is {} pointer, which the device cannot use", index,
          code_.info->arguments[index].name, name(), allocation ? "an SVM" : "a system");
  // With its spare byte, so that a pointer to its end is seen to overlap one to its start.
  bind(index, {reinterpret_cast<uint64_t>(pointer),
               allocation ? allocation->bytes.size() + 1 : mostBytesAround(pointer)});
  mayPollHost_ |= !allocation;
  pointers_[index] = std::move(allocation);
}

/// A pointer reaches the bytes before it too. That shows among pointers into one allocation, since
/// each comes with the size of the whole, but not beside a buffer that is a part of it.
bool KernelLaunch::hidesOverlaps() const {
  return !pointers_.empty() &&
         (std::ranges::any_of(pointers_, [](const auto& each) { return !each.second; }) ||
          std::ranges::any_of(uses(),
                              [](const Use& use) { return use.memory->liesInSharedMemory(); }));
}

void KernelLaunch::bind(size_t index, abi::MemoryArgument value) {
  std::memcpy(&block_[code_.info->arguments[index].offset], &value, sizeof value);
}

std::string KernelLaunch::describeSize() const {
  auto show = [&](const Size3& size) {
    std::string text = std::to_string(size[0]);
    for (unsigned d = 1; d < range_.workDim; ++d) text += fmt::format(" x {}", size[d]);
    return text;
  };
  return show(range_.globalSize) +
         (range_.localSize ? " in groups of " + show(*range_.localSize) : "");
}

bool KernelLaunch::isBrief() const {
  return queue().isAsynchronous() ||
         (!mayPollHost_ && !context().sharedMemory().hasAtomics() && !code_.info->prints &&
          !code_.info->enqueues && code_.function->isBrief(volume(range_.globalSize)));
}

void KernelLaunch::run() {
  if (volume(range_.globalSize) == 0) return;
  if (code_.info->prints) output_.emplace(queue().device());
  std::optional<CheckedArguments> checked;
  if (check::enabled()) [[unlikely]]
    checked.emplace(*this, *code_.info, std::span(block_.data(), block_.size()), pointers_);
  drivers::Launch launch{.function = code_.function,
                         .range = range_,
                         .arguments = {block_.data(), block_.size()},
                         .localMemorySize = localMemorySize_,
                         .printfBuffer = output_ ? output_->address() : 0,
                         .sharesMemory = context().sharedMemory().isInUse(),
                         .hidesOverlaps = hidesOverlaps()};
  code_.info->enqueues ? runWithChildren(launch) : queue().stream().launch(launch);
  if (checked) checked->tell();
}

void KernelLaunch::runWithChildren(drivers::Launch& launch) {
  const Program::Executable& executable = *code_.executable;
  enqueue::Family family(
      {executable.binary->info(), *executable.module, queue().device().capabilities()}, *code_.info,
      launch, defaultQueue_);
  queue().stream().launch(launch);
  endOwnWork();
  family.finish(queue().stream());
}

void KernelLaunch::collect() {
  if (output_) output_->flush(code_.executable->binary->info(), name());
}

void KernelLaunch::dropResources() {
  output_.reset();
  pointers_.clear();
  kernel_ = nullptr;
}

} // namespace cruller::core
