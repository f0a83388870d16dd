#include "drivers/cuda/Memory.h"

#include "support/Arithmetic.h"
#include "support/Error.h"

#include <sys/mman.h>

#include <map>

namespace cruller::cuda {
namespace {

constexpr size_t pageSize = 4096;

class DeviceMemory : public drivers::Storage {
public:
  DeviceMemory(Gpu& gpu, Staging& staging, size_t size)
      : gpu_(gpu), staging_(staging), address_(gpu.allocate(size)) {}
  ~DeviceMemory() override { gpu_.free(address_); }

  uint64_t address() const override { return address_; }
  void read(size_t offset, std::span<std::byte> to) const override {
    staging_.copy(onHost(to.data()), {address() + offset}, {to.size(), 1, 1});
  }
  void write(size_t offset, std::span<const std::byte> from) override {
    staging_.copy({address() + offset}, onHost(from.data()), {from.size(), 1, 1});
  }

private:
  static drivers::Place onHost(const std::byte* bytes) {
    return {reinterpret_cast<uint64_t>(bytes), true};
  }

  Gpu& gpu_;
  Staging& staging_;
  const Address address_;
};

struct Mirrors {
  std::atomic<bool> anyMade = false;
  std::mutex mutex;
  /// Each one's start, by its end.
  std::map<uint64_t, uint64_t> starts;
};

Mirrors& mirrors() {
  static Mirrors& all = *new Mirrors;
  return all;
}

/// So that no host pointer equals a device pointer, CUDA sets the addresses of device memory aside
/// in the process too, as pages that allow no access. This opens those of one allocation.
class MirroredMemory final : public DeviceMemory {
public:
  MirroredMemory(Gpu& gpu, Staging& staging, size_t size)
      : DeviceMemory(gpu, staging, alignUp(size, pageSize) + pageSize),
        size_(alignUp(size, pageSize)) {
    require(mprotect(pages(), size_, PROT_READ | PROT_WRITE) == 0, CL_MEM_OBJECT_ALLOCATION_FAILURE,
            "the host has no room for {} more bytes of shared memory", size);
    std::lock_guard lock(mirrors().mutex);
    mirrors().anyMade = true;
    mirrors().starts[address() + size_] = address();
  }

  ~MirroredMemory() override {
    madvise(pages(), size_, MADV_DONTNEED);
    mprotect(pages(), size_, PROT_NONE);
    std::lock_guard lock(mirrors().mutex);
    mirrors().starts.erase(address() + size_);
  }

  uint64_t address() const override { return alignUp(DeviceMemory::address(), pageSize); }

private:
  void* pages() const { return reinterpret_cast<void*>(address()); }

  const size_t size_;
};

class PinnedMemory final : public drivers::Storage {
public:
  PinnedMemory(Gpu& gpu, size_t size) : gpu_(gpu) {
    Gpu::Current current(gpu);
    const Result result = api().cuMemHostAlloc(&bytes_, size, hostMemoryForAllGpus);
    require(result != Result::OutOfMemory, CL_MEM_OBJECT_ALLOCATION_FAILURE,
            "the host cannot pin {} more bytes", size);
    check(result, "pin host memory");
  }

  ~PinnedMemory() override {
    Gpu::Current current(gpu_);
    api().cuMemFreeHost(bytes_);
  }

  uint64_t address() const override { return reinterpret_cast<uint64_t>(bytes_); }
  void read(size_t offset, std::span<std::byte> to) const override {
    std::copy_n(static_cast<std::byte*>(bytes_) + offset, to.size(), to.data());
  }
  void write(size_t offset, std::span<const std::byte> from) override {
    std::ranges::copy(from, static_cast<std::byte*>(bytes_) + offset);
  }

private:
  Gpu& gpu_;
  void* bytes_ = nullptr;
};

} // namespace

std::unique_ptr<drivers::Storage> allocateOnDevice(Gpu& gpu, Staging& staging, size_t size) {
  return std::make_unique<DeviceMemory>(gpu, staging, size);
}

std::unique_ptr<drivers::Storage> allocateMirrored(Gpu& gpu, Staging& staging, size_t size) {
  return std::make_unique<MirroredMemory>(gpu, staging, size);
}

std::unique_ptr<drivers::Storage> allocatePinned(Gpu& gpu, size_t size) {
  return std::make_unique<PinnedMemory>(gpu, size);
}

bool isMirror(uint64_t address) {
  if (!mirrors().anyMade) return false;
  std::lock_guard lock(mirrors().mutex);
  const auto found = mirrors().starts.upper_bound(address);
  return found != mirrors().starts.end() && found->second <= address;
}

} // namespace cruller::cuda
