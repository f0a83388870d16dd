#include "drivers/cpu/Function.h"

#include "drivers/cpu/CheckedLaunch.h"
#include "drivers/cpu/PlainLaunch.h"
#include "drivers/cpu/Tiling.h"
#include "drivers/cpu/Workspace.h"
#include "support/Arithmetic.h"
#include "support/Mappings.h"
#include "support/Thread.h"

#include <pmmintrin.h>

#include <bit>

namespace cruller::cpu {
namespace {

/// In nanoseconds: the least work that is worth a trip to a shared counter.
constexpr uint64_t batchTime = 1000;

/// In nanoseconds: work that is worth a thread even if it does not fill a tile.
constexpr uint64_t longTime = 50'000;

/// A launch that is expected to be brief first runs one part in so many, as a sample.
constexpr uint64_t sampleParts = 8;

/// Enough to even out threads that start late and groups that take long.
constexpr uint64_t groupsPerThread = 64;
constexpr uint64_t largestChosenGroup = 1024;

/// The most stack, and the most scratch memory, that a kernel may need on one thread.
constexpr uint64_t privateMemoryLimit = uint64_t{1} << 30;
/// For spills and the built-in functions.
constexpr uint64_t baseStackSize = uint64_t{8} << 20;

size_t largestGroup(const binary::KernelVersion& version, size_t stackSize) {
  if (std::max(stackSize, version.scratchFixed) > privateMemoryLimit) return 0;
  if (version.scratchPerItem == 0) return abi::maxWorkGroupSize;
  uint64_t fitting = (privateMemoryLimit - version.scratchFixed) / version.scratchPerItem;
  return std::min(abi::maxWorkGroupSize, std::bit_floor(fitting));
}

/// Kernels round to nearest and trap on nothing, whatever the thread's own mode is.
class KernelFloatMode {
public:
  explicit KernelFloatMode(bool flushDenormals) {
    _mm_setcsr(_MM_MASK_MASK | (flushDenormals ? _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON : 0));
  }
  ~KernelFloatMode() { _mm_setcsr(saved_); }

private:
  const unsigned saved_ = _mm_getcsr();
};

/// An aligned copy of an argument block.
class Arguments {
public:
  explicit Arguments(std::span<const std::byte> bytes) {
    if (bytes.size() > sizeof small_) large_.resize(divideUp(bytes.size(), sizeof(Chunk)));
    std::ranges::copy(bytes, data());
  }
  std::byte* data() { return large_.empty() ? small_.bytes : large_.front().bytes; }

private:
  struct alignas(abi::memoryAlignment) Chunk {
    std::byte bytes[512];
  };
  Chunk small_;
  std::vector<Chunk> large_;
};

} // namespace

/// The work-groups of one launch, in the fast form.
class Function::Groups final : public Work {
public:
  Groups(const Function& function, const abi::Launch& launch, size_t localMemorySize)
      : function_(function), launch_(launch),
        needs_{function.stackSize_, localMemorySize,
               function.version_.scratchFixed +
                   function.version_.scratchPerItem * volume(launch.localSize)} {}

  const abi::Launch& launch() const { return launch_; }

  void prepare() override { Workspace::current().reserve(needs_); }

  void run(uint64_t first, uint64_t count) noexcept override {
    KernelFloatMode mode(function_.info_.flushesDenormals);
    Workspace::current().run(function_.fast_, launch_, first, count);
  }

private:
  const Function& function_;
  const abi::Launch& launch_;
  const Workspace::Needs needs_;
};

Function::Function(const binary::KernelInfo& info, const binary::KernelVersion& version,
                   abi::GroupFunction* fast, const abi::PlainKernel* plain)
    : info_(info), version_(version), fast_(fast), plain_(plain),
      stackSize_(saturatingAdd(baseStackSize,
                               saturatingMultiply(info.privateMemorySize, volume(version.tile)))),
      maxWorkGroupSize_(largestGroup(version, stackSize_)) {}

Function::Function(const binary::KernelInfo& info, const binary::KernelVersion& version,
                   const abi::checked::Kernel& checked)
    : Function(info, version, nullptr, nullptr) {
  checked_ = &checked;
}

size_t Function::preferredWorkGroupMultiple() const {
  return std::clamp<size_t>(maxWorkGroupSize_, 1, version_.tile[0]);
}

bool Function::isBrief(uint64_t workItems) const {
  return !plain_ && !checked_ && pace_.isSurelyBrief(workItems);
}

/// The kernel can see this choice, so it must not depend on timing.
drivers::Size3 Function::visibleLocalSize(const drivers::Range& range, unsigned threads) const {
  return chooseLocalSize(range.globalSize, version_.tile, threads > 1 ? threads * 4 : 1,
                         std::min(largestChosenGroup, maxWorkGroupSize_));
}

drivers::Size3 Function::localSizeFor(const drivers::Range& range, unsigned threads) const {
  if (version_.ignoresGroups && !plain_) {
    uint64_t batches = pace_.expectedTime(volume(range.globalSize)) / batchTime;
    uint64_t busy = std::min<uint64_t>(threads, batches * batchTime / longTime);
    return chooseBox(range.globalSize, shrinkTile(range.globalSize, version_.tile, busy),
                     std::clamp<uint64_t>(batches, sampleParts, threads * groupsPerThread));
  }
  return range.localSize ? *range.localSize : visibleLocalSize(range, threads);
}

void Function::launch(const drivers::Launch& launch, unsigned threads) const {
  const drivers::Range& range = launch.range;
  Arguments arguments(launch.arguments);
  abi::Launch record{.workDim = range.workDim,
                     .hidesOverlaps = launch.hidesOverlaps,
                     .arguments = arguments.data(),
                     .printfBuffer = reinterpret_cast<abi::PrintfBuffer*>(launch.printfBuffer),
                     .enqueuer = launch.enqueuer,
                     .localMemorySize = launch.localMemorySize};
  if (launch.sharesMemory && version_.followsPointers) [[unlikely]]
    record.largestOtherObject = mostBytesOfAnyObject();
  const drivers::Size3 local = localSizeFor(range, threads);
  for (int d = 0; d < 3; ++d) {
    record.globalOffset[d] = range.globalOffset[d];
    record.globalSize[d] = range.globalSize[d];
    record.localSize[d] = local[d];
    record.groupCount[d] = divideUp(range.globalSize[d], local[d]);
  }

  if (checked_) [[unlikely]] {
    KernelFloatMode mode(info_.flushesDenormals);
    return runChecked(*checked_, info_, record, threads);
  }
  Groups groups(*this, record, launch.localMemorySize);
  if (!plain_) return runFast(groups, {0, volume(record.groupCount), threads});
  KernelFloatMode mode(info_.flushesDenormals);
  runPlain(*plain_, record, launch.localMemorySize,
           [&](uint64_t first, uint64_t count) { runFast(groups, {first, count, threads}); });
}

/// How many threads are worth calling on is judged by the last launch, and this one is timed for
/// the next.
void Function::runFast(Groups& groups, Share share) const {
  groups.prepare();
  const uint64_t itemsPerGroup =
      volume(groups.launch().globalSize) / volume(groups.launch().groupCount);
  const uint64_t items = share.count * itemsPerGroup;
  uint64_t expected = pace_.expectedTime(items);
  uint64_t spent = 0;

  if (expected < briefTime || share.threads == 1 || share.count == 1) {
    const uint64_t start = now();
    auto runAlone = [&](uint64_t count) {
      groups.run(share.first, count);
      share.first += count;
      share.count -= count;
      spent = now() - start;
    };
    // New arguments can make a brief kernel a long one. A sample tells, before it is too late.
    if (share.threads > 1 && share.count > 2) runAlone(divideUp(share.count, sampleParts));
    if (spent < briefTime) runAlone(share.count);
    expected = spent * sampleParts;
  }
  if (share.count != 0) {
    share.threads = std::min<uint64_t>({share.threads, share.count, 2 * (expected / briefTime)});
    share.grain = divideUp(share.count, expected / batchTime);
    spent += runInParallel(groups, share);
  }
  pace_.record(items, spent);
}

} // namespace cruller::cpu
