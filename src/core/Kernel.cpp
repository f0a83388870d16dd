#include "core/Kernel.h"

#include "support/Arithmetic.h"
#include "support/Error.h"

#include <cstring>

namespace cruller::core {
namespace {

bool haveSameArguments(const binary::KernelInfo& a, const binary::KernelInfo& b) {
  return std::ranges::equal(a.arguments, b.arguments, [](const auto& x, const auto& y) {
    return x.kind == y.kind && x.baseTypeName == y.baseTypeName && x.offset == y.offset &&
           x.size == y.size;
  });
}

} // namespace

Kernel::Kernel(const Program::KernelUse& use, std::string_view name) : use_(use) {
  bool lacking = false;
  for (const Ref<Device>& device : program().devices()) {
    const Program::Executable* executable = program().executable(*device);
    if (!executable) continue;
    const auto& kernels = executable->binary->info().kernels;
    auto found = std::ranges::find(kernels, name, &binary::KernelInfo::name);
    if (found == kernels.end() || found->role != binary::KernelRole::Kernel)
      lacking = true;
    else
      codes_.push_back({executable, &*found, &executable->module->function(found - kernels.begin()),
                        program().requiredSubGroups(found->name)});
  }
  require(!codes_.empty(), CL_INVALID_KERNEL_NAME, "the program has no kernel named {}", name);
  auto differs = [&](const Code& code) { return !haveSameArguments(*code.info, info()); };
  require(!lacking && std::ranges::none_of(codes_, differs), CL_INVALID_KERNEL_DEFINITION,
          "the kernel {} is not the same on all of the program's devices", name);
  arguments_.resize(info().arguments.size());
  block_.resize(info().argumentBlockSize);
}

Kernel::Kernel(const Kernel& other)
    : Object(), use_(other.use_), codes_(other.codes_), arguments_(other.arguments_),
      block_(other.block_) {}

const Kernel::Code& Kernel::code(const Device& device) const {
  auto found = std::ranges::find(codes_, program().executable(device), &Code::executable);
  require(found != codes_.end(), CL_INVALID_PROGRAM_EXECUTABLE,
          "the program of the kernel {} was not built for this device", info().name);
  return *found;
}

void Kernel::setValue(size_t index, const void* bytes) {
  const binary::ArgumentInfo& argument = info().arguments[index];
  std::memcpy(block_.data() + argument.offset, bytes, argument.size);
  arguments_[index].isSet = true;
}

void Kernel::setMemory(size_t index, Memory* memory) {
  arguments_[index] = {.isSet = true, .memory = memory ? memory->weak() : nullptr};
}

void Kernel::setLocalSize(size_t index, size_t size) {
  arguments_[index] = {.isSet = true, .localSize = size};
}

void Kernel::setPointer(size_t index, const void* pointer) {
  arguments_[index] = {.isSet = true, .pointer = pointer};
  context().sharedMemory().markInUse();
}

size_t Kernel::localMemorySize(const Code& code) const {
  size_t size = code.info->localMemorySize;
  for (const Argument& argument : arguments_) size = saturatingAdd(size, argument.localSize);
  return size;
}

} // namespace cruller::core
