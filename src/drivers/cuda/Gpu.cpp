#include "drivers/cuda/Gpu.h"

#include "support/Error.h"
#include "support/Thread.h"

namespace cruller::cuda {
namespace {

/// Freed memory is kept for reuse up to this much. The rest goes back, for other processes.
constexpr uint64_t keptMemory = uint64_t{1} << 30;

/// In nanoseconds. CUDA gives intervals as a float, and the two clocks drift.
constexpr uint64_t anchorLife = 200'000'000;

constexpr size_t bellCount = 1024;

} // namespace

Gpu::Gpu(int device) : device_(device) {
  // Not the primary context, which an application that also uses CUDA may reset.
  check(api().cuCtxCreate(&context_, 0, device), "open the GPU");
  api().cuCtxPopCurrent(&context_);
  Current current(*this);
  service_ = createStream();

  if (void* bells = nullptr;
      api().cuStreamWriteValue32 && api().cuMemHostAlloc(&bells, bellCount * sizeof *bells_,
                                                         hostMemoryForAllGpus) == Result::Success)
    std::fill_n(bells_ = static_cast<uint32_t*>(bells), bellCount, 0);

  // Unlike cuMemFree, freeing into a pool does not wait for the kernels of all queues.
  if (attribute(DeviceAttribute::HasMemoryPools)) {
    PoolProperties properties{.device = device};
    uint64_t threshold = keptMemory;
    check(api().cuMemPoolCreate(&pool_, &properties), "make a memory pool");
    api().cuMemPoolSetAttribute(pool_, PoolAttribute::ReleaseThreshold, &threshold);
  }
}

int Gpu::attributeOf(int device, DeviceAttribute name) {
  int value = 0;
  check(api().cuDeviceGetAttribute(&value, name, device), "query the GPU");
  return value;
}

Address Gpu::allocate(size_t size) {
  Current current(*this);
  Address address = 0;
  Result result = pool_ ? api().cuMemAllocFromPoolAsync(&address, size, pool_, service_)
                        : api().cuMemAlloc(&address, size);
  require(result != Result::OutOfMemory, CL_MEM_OBJECT_ALLOCATION_FAILURE,
          "the GPU has no room for {} more bytes", size);
  check(result, "allocate GPU memory");
  check(api().cuStreamSynchronize(service_), "allocate GPU memory");
  return address;
}

void Gpu::free(Address address) {
  Current current(*this);
  if (!pool_) {
    api().cuMemFree(address);
    return;
  }
  api().cuMemFreeAsync(address, service_);
  api().cuStreamSynchronize(service_);
}

std::string Gpu::explainFault(std::string message) {
  std::lock_guard lock(mutex_);
  if (!firstFault_.empty()) return "the GPU has been unusable in this process since " + firstFault_;
  return firstFault_ = std::move(message);
}

StreamHandle Gpu::createStream() {
  StreamHandle stream = nullptr;
  check(api().cuStreamCreate(&stream, streamNonBlocking), "make a stream");
  return stream;
}

EventHandle Gpu::createEvent(bool timed) {
  EventHandle event = nullptr;
  check(api().cuEventCreate(&event, timed ? 0 : eventWithoutTiming), "make an event");
  return event;
}

/// A word that the stream writes tells of its end sooner than CUDA does. Only CUDA tells of a
/// fault.
Result Gpu::drain(StreamHandle stream) {
  using namespace std::chrono_literals;
  if (bells_) {
    const uint32_t ticket = ++tickets_;
    uint32_t& bell = bells_[ticket % bellCount];
    auto hasRung = [&] { return std::atomic_ref(bell).load(std::memory_order_acquire) == ticket; };
    if (api().cuStreamWriteValue32(stream, reinterpret_cast<Address>(&bell), ticket, 0) ==
            Result::Success &&
        spinUntil(500us, hasRung))
      return Result::Success;
  }
  return api().cuStreamSynchronize(stream);
}

uint64_t Gpu::timeOf(EventHandle event) {
  std::lock_guard lock(mutex_);
  if (!anchor_) anchor_ = createEvent(true);
  if (now() - anchorTime_ > anchorLife) {
    check(api().cuEventRecord(anchor_, service_), "read the GPU's clock");
    check(api().cuEventSynchronize(anchor_), "read the GPU's clock");
    anchorTime_ = now();
  }
  float milliseconds = 0;
  check(api().cuEventElapsedTime(&milliseconds, anchor_, event), "read the GPU's clock");
  return std::min(anchorTime_ + static_cast<int64_t>(milliseconds * 1e6), now());
}

} // namespace cruller::cuda
