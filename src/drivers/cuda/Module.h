// A program on a GPU, and the launching of its kernels.
#pragma once

#include "drivers/Device.h"
#include "drivers/cuda/Jit.h"

#include <map>

namespace cruller::cuda {

class Module;

/// A kernel in one piece of code.
struct Entry {
  FunctionHandle handle = nullptr;
  size_t mostThreads = 0;
};

class Function final : public drivers::Function {
public:
  Function(Module& module, size_t index, Entry entry)
      : module_(module), index_(index), entry_(entry) {}

  size_t maxWorkGroupSize() const override;
  size_t preferredWorkGroupMultiple() const override;
  drivers::Size3 suggestLocalSize(const drivers::Range& range,
                                  const drivers::Capabilities& device) const override;

  const binary::KernelInfo& info() const;
  /// The context must be current.
  void issue(StreamHandle stream, const drivers::Launch& launch) const;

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

  /// Without -debug.
  std::shared_ptr<const binary::Binary> rebuild(bool general) const;

  /// For the launch whose buffers overlap. Few do, so this code is built when the first one comes.
  Entry generalEntry(size_t index, size_t threads);

  Gpu& gpu_;
  const drivers::Capabilities& device_;
  std::shared_ptr<const binary::Binary> binary_;
  std::optional<Code> code_;
  std::vector<Function> functions_;

  std::mutex mutex_;
  std::shared_ptr<const binary::Binary> general_;
  /// By Code::Options::threads.
  std::map<unsigned, Code> generalCodes_;
};

} // namespace cruller::cuda
