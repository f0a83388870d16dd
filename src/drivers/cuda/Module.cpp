#include "drivers/cuda/Module.h"

#include "builder/Builder.h"
#include "drivers/cuda/Grids.h"
#include "drivers/cuda/Parameters.h"
#include "support/Arithmetic.h"
#include "support/Error.h"
#include "support/Log.h"

namespace cruller::cuda {
namespace {

/// The application is promised this much local memory without the padding between its arguments,
/// and without the plain form's record. That is more than a kernel gets unasked.
size_t mostDynamicBytes(const binary::KernelInfo& kernel, const drivers::Capabilities& device) {
  const size_t arguments = std::ranges::count(kernel.arguments, binary::ArgumentKind::Local,
                                              &binary::ArgumentInfo::kind);
  return device.localMemorySize - std::min(kernel.localMemorySize, device.localMemorySize) +
         arguments * abi::memoryAlignment + abi::gridBytes;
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

drivers::Size3 Function::blockFor(const drivers::Range& range) const {
  return chooseBlock(
      range, {entry_.mostThreads, module_.device_.computeUnits, info().versions[0].ignoresGroups});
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
  const Codes codes = loadModules(gpu, binary_->ptx(), {.debug = binary_->info().debug});
  for (const binary::KernelInfo& kernel : binary_->info().kernels)
    functions_.emplace_back(*this, functions_.size(), entryOf(codes, kernel));
}

Entry Module::entryOf(const Codes& codes, const binary::KernelInfo& kernel) const {
  for (const std::shared_ptr<const Code>& code : codes) {
    FunctionHandle handle =
        kernel.versions.empty() ? nullptr : code->find(kernel.versions[0].symbol);
    if (!handle) continue;
    int threads = 0;
    check(api().cuFuncGetAttribute(&threads, FunctionAttribute::MaxThreadsPerBlock, handle),
          "load a kernel");
    // If the GPU has not so much, only the launches that need it fail.
    api().cuFuncSetAttribute(handle, FunctionAttribute::MaxDynamicSharedBytes,
                             static_cast<int>(mostDynamicBytes(kernel, device_)));
    return {&kernel, code, handle, static_cast<size_t>(threads)};
  }
  fail(CL_INVALID_BINARY, "the kernel {} has no code", kernel.name);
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
    Codes& codes = generalCodes_[limit];
    if (codes.empty()) codes = loadModules(gpu_, general_->ptx(), {.threads = limit});
    return entryOf(codes, general_->info().kernels[index]);
  };
  // It may need more registers than the code whose largest group the application was told.
  Entry entry = entryFor(0);
  return threads <= entry.mostThreads ? entry : entryFor(threads);
}

} // namespace cruller::cuda
