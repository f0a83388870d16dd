#include "drivers/cuda/Staging.h"

#include "drivers/cpu/Pool.h"
#include "support/Arithmetic.h"

#include <cstring>

namespace cruller::cuda {
namespace {

constexpr size_t chunkSize = size_t{2} << 20;
/// Enough to fill PCI Express 5.
constexpr unsigned mostLanes = 8;

constexpr const char* copying = "copy between the host and the GPU";

struct Chunk {
  std::byte* host = nullptr;
  Address device = 0;
  /// 0 once none is left.
  size_t size = 0;
};

} // namespace

/// One thread's stream and two pinned buffers: it works on one while the GPU works on the other.
/// Lanes last as long as the process.
class Staging::Lane {
public:
  /// CUDA stages a small copy as fast by itself.
  void moveDirectly(Chunk chunk, bool uploads) {
    check(uploads ? api().cuMemcpyHtoDAsync(chunk.device, chunk.host, chunk.size, stream_)
                  : api().cuMemcpyDtoHAsync(chunk.host, chunk.device, chunk.size, stream_),
          copying);
    check(api().cuStreamSynchronize(stream_), copying);
  }

  void upload(auto nextChunk) {
    for (unsigned turn = 0;; turn ^= 1) {
      const Chunk chunk = nextChunk();
      if (chunk.size == 0) break;
      Buffer& buffer = settled(turn);
      std::memcpy(buffer.bytes, chunk.host, chunk.size);
      check(api().cuMemcpyHtoDAsync(chunk.device, buffer.bytes, chunk.size, stream_), copying);
      check(api().cuEventRecord(buffer.moved, stream_), copying);
    }
    check(api().cuStreamSynchronize(stream_), copying);
  }

  void download(auto nextChunk) {
    Chunk arriving;
    for (unsigned turn = 0;; turn ^= 1) {
      const Chunk chunk = nextChunk();
      if (chunk.size != 0) {
        Buffer& buffer = settled(turn);
        check(api().cuMemcpyDtoHAsync(buffer.bytes, chunk.device, chunk.size, stream_), copying);
        check(api().cuEventRecord(buffer.moved, stream_), copying);
      }
      if (arriving.size != 0) std::memcpy(arriving.host, settled(turn ^ 1).bytes, arriving.size);
      if (chunk.size == 0) break;
      arriving = chunk;
    }
  }

private:
  struct Buffer {
    void* bytes = nullptr;
    EventHandle moved = nullptr;
  };

  /// Waits until the GPU is done with it.
  Buffer& settled(unsigned index) {
    Buffer& buffer = buffers_[index];
    if (!buffer.moved) buffer.moved = Gpu::createEvent(false);
    if (!buffer.bytes) check(api().cuMemHostAlloc(&buffer.bytes, chunkSize, 0), "pin host memory");
    check(api().cuEventSynchronize(buffer.moved), copying);
    return buffer;
  }

  StreamHandle stream_ = Gpu::createStream();
  Buffer buffers_[2];
};

/// Each piece of this work is one lane, which takes chunks until none is left.
class Staging::Transfer final : cpu::Work {
public:
  Transfer(Staging& staging, Chunk whole, bool uploads)
      : staging_(staging), whole_(whole), uploads_(uploads) {}

  void carryOut() {
    const unsigned lanes =
        std::min<uint64_t>({mostLanes, cpu::poolSize(), divideUp(whole_.size, chunkSize)});
    if (lanes > 1)
      cpu::runInParallel(*this, {.count = lanes, .threads = lanes});
    else
      run(0, 1);
    if (failure_) std::rethrow_exception(failure_);
  }

private:
  void run(uint64_t, uint64_t) noexcept override {
    if (taken_ >= whole_.size) return;
    Gpu::Current current(staging_.gpu_);
    std::unique_ptr<Lane> lane;
    try {
      lane = staging_.takeLane();
      auto next = [this] { return nextChunk(); };
      if (whole_.size <= chunkSize)
        lane->moveDirectly(whole_, uploads_);
      else
        uploads_ ? lane->upload(next) : lane->download(next);
    } catch (...) {
      std::lock_guard lock(staging_.mutex_);
      failure_ = std::current_exception();
    }
    if (lane) staging_.putBack(std::move(lane));
  }

  Chunk nextChunk() {
    const size_t offset = std::min(taken_.fetch_add(chunkSize), whole_.size);
    return {whole_.host + offset, whole_.device + offset,
            std::min(chunkSize, whole_.size - offset)};
  }

  Staging& staging_;
  const Chunk whole_;
  const bool uploads_;
  std::atomic<size_t> taken_ = 0;
  std::exception_ptr failure_;
};

Staging::Staging(Gpu& gpu) : gpu_(gpu) {}

Staging::~Staging() = default;

void Staging::upload(Address to, std::span<const std::byte> from) {
  Transfer(*this, {const_cast<std::byte*>(from.data()), to, from.size()}, true).carryOut();
}

void Staging::download(std::span<std::byte> to, Address from) {
  Transfer(*this, {to.data(), from, to.size()}, false).carryOut();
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
