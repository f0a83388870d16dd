#include "drivers/cuda/Stream.h"

#include "drivers/cpu/Pool.h"
#include "drivers/cpu/Transfers.h"
#include "drivers/cuda/Memory.h"
#include "drivers/cuda/Timeline.h"
#include "drivers/cuda/Transfers.h"
#include "support/Arithmetic.h"

namespace cruller::cuda {
namespace {

using drivers::Place;
using drivers::Size3;

/// CUDA puts an upload of up to this size into the stream itself, and so need not wait for it.
constexpr size_t inlineUpload = size_t{64} << 10;

bool isInline(const Place& to, const Place& from, const Size3& region) {
  return volume(region) <= inlineUpload && isDense(to, region) && isDense(from, region) &&
         !isMirror(from.address);
}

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
    timeline_->flush();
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
    if (!to.onHost && (!from.onHost || isInline(to, from, region))) {
      if (mayIssue()) return issueCopy(stream_, to, from, region);
      return defer([=, this] { issueCopy(stream_, to, from, region); });
    }
    command_.startsAlone = command_.blocks = true;
    defer([=, this] {
      // Shared virtual memory may be copied from the host to the host.
      if (to.onHost && from.onHost) return cpu::copy(to, from, region, cpu::poolSize());
      staging_.copy(to, from, region);
    });
  }

  void fill(Place to, std::span<const std::byte> pattern, Size3 region) override {
    if (mayIssue()) return issueFill(stream_, to, pattern, region);
    defer([=, this, pattern = std::vector(pattern.begin(), pattern.end())] {
      issueFill(stream_, to, pattern, region);
    });
  }

  void launch(const drivers::Launch& launch) override {
    command_.kernel = static_cast<const Function*>(launch.function)->info().name;
    const bool isInBurst = timeline_->noteLaunch() && !command_.timed;
    if (!isInBurst && mayIssue()) return Launch(launch).issue(stream_);
    command_.launch = std::make_unique<Launch>(launch);
  }

  void flush() override { timeline_->flush(); }

private:
  bool mayIssue() {
    if (command_.startsAlone || !command_.deferred.empty() || timeline_->hasBacklog()) return false;
    timeline_->markStart(command_);
    return true;
  }

  void defer(std::function<void()> operation) { command_.deferred.push_back(std::move(operation)); }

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
