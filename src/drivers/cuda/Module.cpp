#include "drivers/cuda/Module.h"

#include "builder/Builder.h"
#include "drivers/cuda/Grids.h"
#include "support/Arithmetic.h"
#include "support/Error.h"
#include "support/Log.h"

#include <cstring>

namespace cruller::cuda {
namespace {

using binary::ArgumentKind;
using boost::container::small_vector;

Entry entryOf(const Code& code, const binary::KernelInfo& kernel) {
  require(!kernel.versions.empty(), CL_INVALID_BINARY, "the kernel {} has no code", kernel.name);
  FunctionHandle handle = code.find(kernel.versions[0].symbol);
  int threads = 0;
  check(api().cuFuncGetAttribute(&threads, FunctionAttribute::MaxThreadsPerBlock, handle),
        "load a kernel");
  return {handle, static_cast<size_t>(threads)};
}

abi::MemoryArgument memoryOf(const binary::ArgumentInfo& argument, const drivers::Launch& launch) {
  abi::MemoryArgument memory;
  std::memcpy(&memory, &launch.arguments[argument.offset], sizeof memory);
  return memory;
}

bool buffersOverlap(const binary::KernelInfo& kernel, const drivers::Launch& launch) {
  small_vector<abi::MemoryArgument, 16> earlier;
  for (const binary::ArgumentInfo& argument : kernel.arguments) {
    if (argument.kind != ArgumentKind::Global && argument.kind != ArgumentKind::Constant) continue;
    const abi::MemoryArgument buffer = memoryOf(argument, launch);
    if (buffer.address == 0) continue;
    for (const abi::MemoryArgument& other : earlier)
      if (buffer.address < other.address + other.size &&
          other.address < buffer.address + buffer.size)
        return true;
    earlier.push_back(buffer);
  }
  return false;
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

const binary::KernelInfo& Function::info() const { return module_.binary_->info().kernels[index_]; }

void Function::issue(StreamHandle stream, const drivers::Launch& launch) const {
  const binary::KernelInfo& kernel = info();
  const binary::KernelVersion& version = kernel.versions[0];
  const drivers::Size3 block = chooseBlock(
      launch.range, {entry_.mostThreads, module_.device_.computeUnits, version.ignoresGroups});
  const Entry entry = version.needsDistinctBuffers && buffersOverlap(kernel, launch)
                          ? module_.generalEntry(index_, volume(block))
                          : entry_;

  // The kernel's own `local` variables are static shared memory, and the arguments' is dynamic.
  const size_t firstDynamic = alignUp(kernel.localMemorySize, abi::memoryAlignment);
  const size_t prefix = version.form == binary::Form::Plain ? abi::plainSharedPrefix : 0;
  const size_t dynamicBytes =
      prefix + std::max(launch.localMemorySize, firstDynamic) - firstDynamic;
  // Padding can take it past what a kernel gets without asking.
  if (firstDynamic + dynamicBytes > module_.device_.localMemorySize)
    api().cuFuncSetAttribute(entry.handle, FunctionAttribute::MaxDynamicSharedBytes,
                             static_cast<int>(dynamicBytes));

  // A MemoryArgument starts with its address, so that is the parameter.
  small_vector<void*, 32> parameters(1 + kernel.arguments.size());
  small_vector<uint32_t, 32> offsets(parameters.size());
  for (size_t i = 1; const binary::ArgumentInfo& argument : kernel.arguments) {
    parameters[i] = const_cast<std::byte*>(launch.arguments.data()) + argument.offset;
    if (argument.kind == ArgumentKind::Local) {
      offsets[i] = prefix + memoryOf(argument, launch).address - firstDynamic;
      parameters[i] = &offsets[i];
    }
    ++i;
  }

  forEachGrid(launch.range, block, [&](abi::Grid& grid, const drivers::Size3& blocks) {
    grid.launch.printfBuffer = reinterpret_cast<abi::PrintfBuffer*>(launch.printfBuffer);
    parameters[0] = &grid;
    Result result =
        api().cuLaunchKernel(entry.handle, blocks[0], blocks[1], blocks[2], block[0], block[1],
                             block[2], dynamicBytes, stream, parameters.data(), nullptr);
    if (result != Result::Success)
      fail(CL_OUT_OF_RESOURCES, "cannot launch the kernel {}: {}", kernel.name, describe(result));
  });
}

Module::Module(Gpu& gpu, const drivers::Capabilities& device,
               std::shared_ptr<const binary::Binary> binary, bool debugging)
    : gpu_(gpu), device_(device), binary_(std::move(binary)) {
  // A binary for a GPU holds one form only.
  if (binary_->info().debug && !debugging) binary_ = rebuild(false);
  Gpu::Current current(gpu);
  code_.emplace(gpu, binary_->ptx(), Code::Options{.debug = binary_->info().debug});
  for (const binary::KernelInfo& kernel : binary_->info().kernels)
    functions_.emplace_back(*this, functions_.size(), entryOf(*code_, kernel));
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
    CRULLER_LOG(Info, Build, "{} has overlapping buffers, and gets code that allows for them",
                binary_->info().kernels[index].name);
    general_ = rebuild(true);
  }
  auto entryFor = [&](unsigned limit) {
    auto [code, isNew] =
        generalCodes_.try_emplace(limit, gpu_, general_->ptx(), Code::Options{.threads = limit});
    return entryOf(code->second, general_->info().kernels[index]);
  };
  // It may need more registers than the code whose largest group the application was told.
  Entry entry = entryFor(0);
  return threads <= entry.mostThreads ? entry : entryFor(threads);
}

} // namespace cruller::cuda
