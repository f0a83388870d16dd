#include "drivers/cuda/Stream.h"

#include "drivers/cuda/Module.h"
#include "drivers/cuda/Timeline.h"
#include "drivers/cuda/Transfers.h"
#include "support/Arithmetic.h"

namespace cruller::cuda {
namespace {

using drivers::Place;
using drivers::Size3;

/// CUDA puts an upload of up to this size into the stream itself, and so need not wait for it.
constexpr size_t inlineUpload = size_t{64} << 10;

class Stream final : public drivers::Stream {
public:
  Stream(Gpu& gpu, Staging& staging)
      : gpu_(gpu), staging_(staging), timeline_(Timeline::create(gpu)) {}
  ~Stream() override { timeline_->close(); }

  bool isAsynchronous() const override { return true; }

  void begin(bool timed) override {
    command_ = {.timed = timed};
    current_.emplace(gpu_);
  }

  bool canFollow(const drivers::Stream& other) const override {
    const auto* stream = dynamic_cast<const Stream*>(&other);
    return stream && &stream->gpu_ == &gpu_;
  }

  void follow(drivers::Stream& other, drivers::Completion& earlier) override {
    Timeline& timeline = *static_cast<Stream&>(other).timeline_;
    command_.followed.emplace_back(&timeline, &earlier);
    if (timeline_->hasBacklog() || !timeline.holdBack(stream_, earlier))
      command_.startsAlone = true;
  }

  void end(drivers::Completion& completion) override {
    command_.completion = &completion;
    timeline_->add(std::move(command_));
    current_.reset();
  }

  void await(drivers::Completion& completion) override { timeline_->await(completion); }

  void copy(Place to, Place from, Size3 region) override {
    const bool dense = isDense(to, region) && isDense(from, region);
    if (!to.onHost && (!from.onHost || (dense && volume(region) <= inlineUpload))) {
      if (mayIssue()) return issueCopy(stream_, to, from, region);
      return defer([=, this] { issueCopy(stream_, to, from, region); });
    }
    command_.startsAlone = command_.blocks = true;
    defer([=, this] { dense ? stage(to, from, volume(region)) : copyAndWait(to, from, region); });
  }

  void fill(Place to, std::span<const std::byte> pattern, Size3 region) override {
    if (mayIssue()) return issueFill(stream_, to, pattern, region);
    defer([=, this, pattern = std::vector(pattern.begin(), pattern.end())] {
      issueFill(stream_, to, pattern, region);
    });
  }

  void launch(const drivers::Launch& launch) override {
    const auto* function = static_cast<const Function*>(launch.function);
    command_.kernel = function->info().name;
    if (mayIssue()) return function->issue(stream_, launch);
    defer([=, this, range = launch.range, localMemorySize = launch.localMemorySize,
           printfBuffer = launch.printfBuffer,
           arguments = std::vector(launch.arguments.begin(), launch.arguments.end())] {
      function->issue(stream_, {function, range, arguments, localMemorySize, printfBuffer});
    });
  }

private:
  bool mayIssue() {
    if (command_.startsAlone || !command_.deferred.empty() || timeline_->hasBacklog()) return false;
    timeline_->markStart(command_);
    return true;
  }

  void defer(std::function<void()> operation) { command_.deferred.push_back(std::move(operation)); }

  void stage(Place to, Place from, size_t size) {
    if (to.onHost)
      staging_.download({reinterpret_cast<std::byte*>(to.address), size}, from.address);
    else
      staging_.upload(to.address, {reinterpret_cast<const std::byte*>(from.address), size});
  }

  void copyAndWait(Place to, Place from, Size3 region) {
    issueCopy(stream_, to, from, region);
    check(api().cuStreamSynchronize(stream_), "copy a region");
  }

  Gpu& gpu_;
  Staging& staging_;
  std::shared_ptr<Timeline> timeline_;
  const StreamHandle stream_ = timeline_->stream();

  // From begin() to end().
  Command command_;
  std::optional<Gpu::Current> current_;
};

} // namespace

std::unique_ptr<drivers::Stream> createStream(Gpu& gpu, Staging& staging) {
  return std::make_unique<Stream>(gpu, staging);
}

} // namespace cruller::cuda
