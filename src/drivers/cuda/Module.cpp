#include "drivers/cuda/Module.h"

#include "builder/Builder.h"
#include "drivers/cuda/Grids.h"
#include "drivers/cuda/Parameters.h"
#include "support/Arithmetic.h"
#include "support/Error.h"
#include "support/Log.h"

namespace cruller::cuda {
namespace {

Entry entryOf(const std::shared_ptr<const Code>& code, const binary::KernelInfo& kernel) {
  require(!kernel.versions.empty(), CL_INVALID_BINARY, "the kernel {} has no code", kernel.name);
  FunctionHandle handle = code->find(kernel.versions[0].symbol);
  int threads = 0;
  check(api().cuFuncGetAttribute(&threads, FunctionAttribute::MaxThreadsPerBlock, handle),
        "load a kernel");
  return {&kernel, code, handle, static_cast<size_t>(threads)};
}

} // namespace

size_t Function::maxWorkGroupSize() const {
  constexpr uint64_t mostPrivateMemory = 512 << 10;
  return info().privateMemorySize < mostPrivateMemory ? entry_.mostThreads : 0;
}

size_t Function::preferredWorkGroupMultiple() const { return warpSize; }

drivers::Size3 Function::suggestLocalSize(const drivers::Range& range,
                                          const drivers::Capabilities& device) const {
  return chooseBlock(range, {entry_.mostThreads, device.computeUnits});
}

const drivers::Capabilities& Function::device() const { return module_.device_; }

drivers::Size3 Function::blockFor(const drivers::Range& range) const {
  return chooseBlock(range,
                     {entry_.mostThreads, device().computeUnits, info().versions[0].ignoresGroups});
}

Entry Function::entryFor(const drivers::Launch& launch, const drivers::Size3& block) const {
  return suits(info(), launch) ? entry_ : module_.generalEntry(index_, volume(block));
}

Module::Module(Gpu& gpu, const drivers::Capabilities& device,
               std::shared_ptr<const binary::Binary> binary, bool debugging)
    : gpu_(gpu), device_(device), binary_(std::move(binary)) {
  // A binary for a GPU holds one form only.
  if (binary_->info().debug && !debugging) binary_ = rebuild(false);
  Gpu::Current current(gpu);
  const auto code = std::make_shared<const Code>(gpu, binary_->ptx(),
                                                 Code::Options{.debug = binary_->info().debug});
  for (const binary::KernelInfo& kernel : binary_->info().kernels)
    functions_.emplace_back(*this, functions_.size(), entryOf(code, kernel));
}

std::shared_ptr<const binary::Binary> Module::rebuild(bool general) const {
  builder::Outcome outcome = builder::build(
      {.device = device_.profile, .inputs = {binary_->file()}, .general = general}, false);
  require(outcome.binary != nullptr, CL_OUT_OF_RESOURCES, "cannot rebuild the program: {}",
          outcome.log);
  return outcome.binary;
}

Entry Module::generalEntry(size_t index, size_t threads) {
  std::lock_guard lock(mutex_);
  if (!general_) {
    CRULLER_LOG(Info, Build,
                "{} has buffers that overlap or are not aligned, or images that no texture can "
                "read, and gets code that allows for them",
                binary_->info().kernels[index].name);
    general_ = rebuild(true);
  }
  auto entryFor = [&](unsigned limit) {
    std::shared_ptr<const Code>& code = generalCodes_[limit];
    if (!code)
      code = std::make_shared<const Code>(gpu_, general_->ptx(), Code::Options{.threads = limit});
    return entryOf(code, general_->info().kernels[index]);
  };
  // It may need more registers than the code whose largest group the application was told.
  Entry entry = entryFor(0);
  return threads <= entry.mostThreads ? entry : entryFor(threads);
}

} // namespace cruller::cuda
