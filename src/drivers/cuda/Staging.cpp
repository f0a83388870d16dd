#include "drivers/cuda/Staging.h"

#include "drivers/cpu/Pool.h"
#include "drivers/cpu/Transfers.h"
#include "drivers/cuda/Memory.h"
#include "drivers/cuda/Transfers.h"
#include "support/Arithmetic.h"

namespace cruller::cuda {
namespace {

using drivers::Place;
using drivers::Size3;

constexpr size_t chunkSize = size_t{2} << 20;
/// A program that reads only this much at a time pins no whole chunk.
constexpr size_t smallSize = size_t{64} << 10;
/// Enough to fill PCI Express 5.
constexpr unsigned mostLanes = 8;

constexpr const char* copying = "copy between the host and the GPU";

/// A part of a transfer that fits a pinned buffer.
struct Chunk {
  Place host, device;
  Size3 region;

  /// Its rows lie side by side there.
  Place in(void* buffer) const {
    return {reinterpret_cast<uint64_t>(buffer), true, region[0], region[0] * region[1]};
  }
};

Place moved(Place place, const Size3& by) {
  place.address += by[0] + by[1] * place.rowPitch + by[2] * place.slicePitch;
  return place;
}

} // namespace

/// One thread's stream and two pinned buffers: it works on one while the GPU works on the other.
/// Lanes last as long as the process.
class Staging::Lane {
public:
  /// CUDA stages a small upload as fast by itself.
  void uploadDirectly(const Chunk& chunk) {
    issueCopy(stream_, chunk.device, chunk.host, chunk.region);
    check(api().cuStreamSynchronize(stream_), copying);
  }

  void downloadOne(Gpu& gpu, const Chunk& chunk) {
    void* bytes = volume(chunk.region) <= smallSize ? small_.pinned(smallSize)
                                                    : buffers_[0].pinned(chunkSize);
    issueCopy(stream_, chunk.in(bytes), chunk.device, chunk.region);
    check(gpu.drain(stream_), copying);
    cpu::copy(chunk.host, chunk.in(bytes), chunk.region, 1);
  }

  void upload(auto nextChunk) {
    for (unsigned turn = 0; const std::optional<Chunk> chunk = nextChunk(); turn ^= 1) {
      Buffer& buffer = settled(turn);
      cpu::copy(chunk->in(buffer.bytes), chunk->host, chunk->region, 1);
      issueCopy(stream_, chunk->device, chunk->in(buffer.bytes), chunk->region);
      check(api().cuEventRecord(buffer.moved, stream_), copying);
    }
    check(api().cuStreamSynchronize(stream_), copying);
  }

  void download(auto nextChunk) {
    std::optional<Chunk> arriving;
    for (unsigned turn = 0;; turn ^= 1) {
      const std::optional<Chunk> chunk = nextChunk();
      if (chunk) {
        Buffer& buffer = settled(turn);
        issueCopy(stream_, chunk->in(buffer.bytes), chunk->device, chunk->region);
        check(api().cuEventRecord(buffer.moved, stream_), copying);
      }
      if (arriving)
        cpu::copy(arriving->host, arriving->in(settled(turn ^ 1).bytes), arriving->region, 1);
      if (!chunk) break;
      arriving = chunk;
    }
  }

private:
  struct Buffer {
    void* bytes = nullptr;
    EventHandle moved = nullptr;

    void* pinned(size_t size) {
      if (!bytes) check(api().cuMemHostAlloc(&bytes, size, 0), "pin host memory");
      return bytes;
    }
  };

  /// Waits until the GPU is done with it.
  Buffer& settled(unsigned index) {
    Buffer& buffer = buffers_[index];
    if (!buffer.moved) buffer.moved = Gpu::createEvent(false);
    buffer.pinned(chunkSize);
    check(api().cuEventSynchronize(buffer.moved), copying);
    return buffer;
  }

  StreamHandle stream_ = Gpu::createStream();
  Buffer buffers_[2], small_;
};

/// Each piece of this work is one lane, which takes chunks until none is left.
class Staging::Transfer final : cpu::Work {
public:
  Transfer(Staging& staging, Place to, Place from, Size3 region)
      : staging_(staging), to_(to), from_(from), region_(region) {
    for (uint64_t d = 0, room = chunkSize; d < 3; room /= box_[d++]) {
      box_[d] = std::min(region[d], room);
      counts_[d] = divideUp(region[d], box_[d]);
    }
  }

  void carryOut() {
    const unsigned lanes = std::min<uint64_t>({mostLanes, cpu::poolSize(), volume(counts_)});
    if (lanes > 1)
      cpu::runInParallel(*this, {.count = lanes, .threads = lanes});
    else
      run(0, 1);
    if (failure_) std::rethrow_exception(failure_);
  }

private:
  void run(uint64_t, uint64_t) noexcept override {
    if (taken_ >= volume(counts_)) return;
    Gpu::Current current(staging_.gpu_);
    std::unique_ptr<Lane> lane;
    try {
      lane = staging_.takeLane();
      auto next = [this] { return nextChunk(); };
      if (volume(counts_) > 1 || (from_.onHost && isMirror(from_.address)))
        from_.onHost ? lane->upload(next) : lane->download(next);
      else
        from_.onHost ? lane->uploadDirectly({from_, to_, region_})
                     : lane->downloadOne(staging_.gpu_, {to_, from_, region_});
    } catch (...) {
      std::lock_guard lock(staging_.mutex_);
      failure_ = std::current_exception();
    }
    if (lane) staging_.putBack(std::move(lane));
  }

  std::optional<Chunk> nextChunk() {
    uint64_t index = taken_++;
    if (index >= volume(counts_)) return std::nullopt;
    Size3 origin, size;
    for (unsigned d = 0; d < 3; index /= counts_[d++]) {
      origin[d] = index % counts_[d] * box_[d];
      size[d] = std::min(box_[d], region_[d] - origin[d]);
    }
    const Place to = moved(to_, origin), from = moved(from_, origin);
    return from.onHost ? Chunk{from, to, size} : Chunk{to, from, size};
  }

  Staging& staging_;
  const Place to_, from_;
  const Size3 region_;
  /// The size of a whole chunk, and how many there are in each dimension.
  Size3 box_, counts_;
  std::atomic<size_t> taken_ = 0;
  std::exception_ptr failure_;
};

Staging::Staging(Gpu& gpu) : gpu_(gpu) {}

Staging::~Staging() = default;

void Staging::copy(Place to, Place from, Size3 region) {
  if (isDense(to, region) && isDense(from, region)) region = {volume(region), 1, 1};
  if (volume(region) != 0) Transfer(*this, to, from, region).carryOut();
}

std::unique_ptr<Staging::Lane> Staging::takeLane() {
  std::lock_guard lock(mutex_);
  if (idle_.empty()) return std::make_unique<Lane>();
  std::unique_ptr<Lane> lane = std::move(idle_.back());
  idle_.pop_back();
  return lane;
}

void Staging::putBack(std::unique_ptr<Lane> lane) {
  std::lock_guard lock(mutex_);
  idle_.push_back(std::move(lane));
}

} // namespace cruller::cuda
