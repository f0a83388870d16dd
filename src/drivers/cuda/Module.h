// A program on a GPU, and the choice of code and blocks for its kernels' launches.
#pragma once

#include "drivers/Device.h"
#include "drivers/cuda/Jit.h"

#include <map>

namespace cruller::cuda {

class Module;

/// A kernel in one piece of code.
struct Entry {
  const binary::KernelInfo* info = nullptr;
  std::shared_ptr<const Code> code;
  FunctionHandle handle = nullptr;
  size_t mostThreads = 0;
};

class Function final : public drivers::Function {
public:
  Function(Module& module, size_t index, Entry entry)
      : module_(module), index_(index), entry_(std::move(entry)) {}

  size_t maxWorkGroupSize() const override;
  size_t preferredWorkGroupMultiple() const override;
  drivers::Size3 suggestLocalSize(const drivers::Range& range,
                                  const drivers::Capabilities& device) const override;

  const binary::KernelInfo& info() const { return *entry_.info; }
  drivers::Size3 blockFor(const drivers::Range& range) const;
  /// The context must be current.
  Entry entryFor(const drivers::Launch& launch, const drivers::Size3& block) const;

private:
  Module& module_;
  size_t index_;
  Entry entry_;
};

class Module final : public drivers::Module {
public:
  Module(Gpu& gpu, const drivers::Capabilities& device,
         std::shared_ptr<const binary::Binary> binary, bool debugging);

  const drivers::Function& function(size_t index) const override { return functions_[index]; }

private:
  friend class Function;

  /// The context must be current.
  Entry entryOf(const Codes& codes, const binary::KernelInfo& kernel) const;

  /// Without -debug.
  std::shared_ptr<const binary::Binary> rebuild(bool general) const;

  /// For a launch that the usual code does not suit. They are few, so this code is built when the
  /// first one comes.
  Entry generalEntry(size_t index, size_t threads);

  Gpu& gpu_;
  const drivers::Capabilities& device_;
  std::shared_ptr<const binary::Binary> binary_;
  std::vector<Function> functions_;

  std::mutex mutex_;
  std::shared_ptr<const binary::Binary> general_;
  /// By Code::Options::threads.
  std::map<unsigned, Codes> generalCodes_;
};

} // namespace cruller::cuda
