#include "core/CheckedArguments.h"

#include <cstring>

namespace cruller::core {

using binary::ArgumentKind;

CheckedArguments::CheckedArguments(const KernelLaunch& launch, const binary::KernelInfo& info,
                                   std::span<const std::byte> block,
                                   const KernelLaunch::Pointers& pointers)
    : launch_(launch), info_(info), bindings_(info.arguments.size()) {
  if (const SharedMemory& shared = launch.context().sharedMemory(); shared.isInUse())
    bindings_.findAllocation = [&shared](const void* address) {
      const SharedMemory::Allocation allocation = shared.find(address);
      return allocation ? allocation->bytes : std::span<std::byte>();
    };

  // One for each argument that is a memory object and not NULL, in their order.
  std::span<const Command::Use> uses = launch.uses();
  for (size_t index = 0; const binary::ArgumentInfo& argument : info.arguments) {
    check::Bindings::Binding& binding = bindings_.arguments[index];
    if (pointers.contains(index++)) continue;
    if (!argument.isMemory() || argument.kind == ArgumentKind::Local) continue;
    abi::MemoryArgument value;
    std::memcpy(&value, &block[argument.offset], sizeof value);
    if (value.size == 0) continue;
    const Memory* memory = uses.front().memory.get();
    uses = uses.subspan(1);
    // Kernels may use a pipe at the same time.
    if (memory->isPipe()) continue;
    binding.memory = memory;
    binding.view = check::viewOf(memory);
  }
}

void CheckedArguments::tell() const {
  const Event* event = &launch_;
  for (size_t index = 0; const check::Bindings::Binding& binding : bindings_.arguments) {
    const binary::ArgumentInfo& argument = info_.arguments[index++];
    if (!binding.memory) continue;
    check::touched(event, {binding.memory, binding.read, false, argument.name});
    check::touched(event, {binding.memory, binding.written, true, argument.name});
    // Neither the writes to an image nor those on a GPU are followed byte by byte.
    if (launch_.queue().device().driver().type() != CL_DEVICE_TYPE_CPU ||
        (argument.kind == ArgumentKind::Image && binding.written.end != 0))
      check::written({binding.memory, {0, static_cast<const Memory*>(binding.memory)->size()}});
  }
}

} // namespace cruller::core
