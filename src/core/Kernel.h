#pragma once

#include "core/Memory.h"
#include "core/Program.h"

namespace cruller::core {

class Kernel final : public Object<_cl_kernel> {
public:
  /// The kernel as it was built for one device.
  struct Code {
    const Program::Executable* executable;
    const binary::KernelInfo* info;
    const drivers::Function* function;
    /// In each work-group. 0 for any number.
    size_t requiredSubGroups;
  };

  /// What the argument block cannot say until there is a device to launch on.
  struct Argument {
    bool isSet = false;
    /// Null for a NULL buffer.
    Memory::Weak memory;
    size_t localSize = 0;
    /// Into shared virtual memory.
    const void* pointer = nullptr;
  };

  /// Throws CL_INVALID_KERNEL_NAME or CL_INVALID_KERNEL_DEFINITION.
  Kernel(const Program::KernelUse& use, std::string_view name);
  /// With the same arguments.
  Kernel(const Kernel& other);

  Program& program() const { return use_.program(); }
  Context& context() const { return program().context(); }
  /// Its name and arguments, which are the same on all devices.
  const binary::KernelInfo& info() const { return *codes_.front().info; }
  /// Throws CL_INVALID_PROGRAM_EXECUTABLE.
  const Code& code(const Device& device) const;

  // The caller has checked the index, and that the argument is of this kind and size.
  void setValue(size_t index, const void* bytes);
  void setMemory(size_t index, Memory* memory);
  void setLocalSize(size_t index, size_t size);
  void setPointer(size_t index, const void* pointer);

  std::span<const Argument> arguments() const { return arguments_; }
  std::span<const std::byte> argumentBlock() const { return block_; }
  /// Of its own `local` variables and the `local` arguments that have been set.
  size_t localMemorySize(const Code& code) const;

private:
  Program::KernelUse use_;
  std::vector<Code> codes_;
  std::vector<Argument> arguments_;
  std::vector<std::byte> block_;
};

} // namespace cruller::core
