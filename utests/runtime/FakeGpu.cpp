#include "FakeGpu.h"

#include "drivers/cpu/Transfers.h"

#include <functional>
#include <future>

namespace cruller::test {
namespace {

class Storage final : public drivers::Storage {
public:
  Storage(FakeGpu& gpu, size_t size) : gpu_(gpu), bytes_(size, std::byte{0xDD}) {}

  uint64_t address() const override { return reinterpret_cast<uint64_t>(bytes_.data()); }
  void read(size_t offset, std::span<std::byte> to) const override {
    std::copy_n(&bytes_[offset], to.size(), to.data());
    gpu_.bytesMigrated += to.size();
  }
  void write(size_t offset, std::span<const std::byte> from) override {
    std::ranges::copy(from, &bytes_[offset]);
    gpu_.bytesMigrated += from.size();
  }

private:
  FakeGpu& gpu_;
  std::vector<std::byte> bytes_;
};

/// Each command gets a thread, which waits for that of the one before.
class Stream final : public drivers::Stream {
public:
  explicit Stream(FakeGpu& gpu) : gpu_(gpu) {}

  bool isAsynchronous() const override { return true; }
  void begin(bool) override {
    work_ = [] {};
  }
  void copy(drivers::Place to, drivers::Place from, drivers::Size3 region) override {
    work_ = [=] { cpu::copy(to, from, region, 1); };
  }
  void fill(drivers::Place to, std::span<const std::byte> pattern, drivers::Size3 region) override {
    work_ = [=, kept = std::vector(pattern.begin(), pattern.end())] {
      cpu::fill(to, kept, region, 1);
    };
  }
  void launch(const drivers::Launch&) override {}

  void end(drivers::Completion& completion) override {
    std::packaged_task task([&gpu = gpu_, &completion, work = work_, earlier = last_]() mutable {
      if (earlier.valid()) std::exchange(earlier, {}).wait();
      while (gpu.paused) std::this_thread::yield();
      work();
      completion.finish(gpu.nextStatus.exchange(CL_COMPLETE), {}, "as the test wished");
    });
    last_ = task.get_future();
    ++gpu_.commandsIssued;
    std::thread(std::move(task)).detach();
  }

private:
  FakeGpu& gpu_;
  std::function<void()> work_;
  std::shared_future<void> last_;
};

} // namespace

std::unique_ptr<drivers::Storage> FakeGpu::allocate(size_t size) {
  return std::make_unique<Storage>(*this, size);
}

std::unique_ptr<drivers::Stream> FakeGpu::createStream() { return std::make_unique<Stream>(*this); }

} // namespace cruller::test
