#include "drivers/cuda/Timeline.h"

#include "drivers/cuda/ExitGuard.h"

#include <thread>
#include <utility>

namespace cruller::cuda {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::nanoseconds shortestPause = 20us, leisurelyPause = 400us, longestPause = 1ms;
/// The watcher goes on polling this long after the last command, since more are likely to come.
constexpr auto lingering = 10ms;

/// Keeps the command's first failure.
void attempt(Command& command, auto step) {
  try {
    step();
  } catch (const std::exception&) {
    if (!command.failure) command.failure = currentError();
  }
}

} // namespace

Timeline::Timeline(Gpu& gpu) : gpu_(gpu) {
  Gpu::Current current(gpu);
  stream_ = Gpu::createStream();
}

std::shared_ptr<Timeline> Timeline::create(Gpu& gpu) {
  auto timeline = std::make_shared<Timeline>(gpu);
  ExitGuard::install();
  require(startThread("cruller-gpu", [timeline] { timeline->watch(); }), CL_OUT_OF_RESOURCES,
          "cannot start a thread to watch the GPU");
  return timeline;
}

Timeline::~Timeline() {
  ExitGuard guard;
  if (!guard) {
    std::ignore = graphs_.release();
    return;
  }
  Gpu::Current current(gpu_);
  graphs_.reset();
  for (const auto& events : spareEvents_)
    for (EventHandle event : events) api().cuEventDestroy(event);
  api().cuStreamDestroy(stream_);
}

EventHandle Timeline::takeEvent(bool timed) {
  std::lock_guard lock(mutex_);
  std::vector<EventHandle>& spare = spareEvents_[timed];
  if (spare.empty()) return Gpu::createEvent(timed);
  EventHandle event = spare.back();
  spare.pop_back();
  return event;
}

void Timeline::markStart(Command& command) {
  if (!command.timed || command.start) return;
  command.start = takeEvent(true);
  check(api().cuEventRecord(command.start, stream_), "record an event");
}

void Timeline::markEnd(Command& command) {
  if (command.blocks || !(command.timed || command.completion->isObserved())) return;
  attempt(command, [&] {
    markStart(command);
    command.end = takeEvent(command.timed);
    check(api().cuEventRecord(command.end, stream_), "record an event");
  });
}

void Timeline::add(Command command) {
  // Only this thread makes a backlog, so if there is none now, none is to come.
  const bool hadBacklog = hasBacklog();
  const bool isDeferred =
      command.startsAlone || !command.deferred.empty() || command.launch || hadBacklog;
  if (!isDeferred) markEnd(command);
  const bool isAwaited = command.timed || command.completion->isObserved();
  if (isAwaited || command.kernel.empty()) burst_.end();
  const bool isHeld = command.isHeld = command.launch && command.launch->fitsGraph() &&
                                       !command.startsAlone && !isAwaited && burst_.isOn();
  const bool isWanted = (isDeferred && !isHeld) || command.end;
  const bool mayIssue = isDeferred && (hadBacklog || !command.startsAlone);

  std::unique_lock lock(mutex_);
  commands_.push_back(std::move(command));
  backlog_ += isDeferred;
  news_ = std::max(news_, isWanted ? News::Wanted : News::Unobserved);
  if (commands_.size() == 1) wakeWatcher_.notify_one();
  lock.unlock();

  if (!mayIssue || (isHeld && backlog_ % longGraph != 0)) return;
  if (std::unique_lock helm(helm_, std::try_to_lock); helm) issueBacklog(false);
}

void Timeline::flush() {
  burst_.end();
  if (!hasBacklog()) return;
  if (std::unique_lock helm(helm_, std::try_to_lock); helm) {
    Gpu::Current current(gpu_);
    issueBacklog(false);
  } else {
    // Whoever has the helm may have looked already.
    std::lock_guard lock(mutex_);
    news_ = News::Wanted;
  }
}

Command* Timeline::find(drivers::Completion& completion) {
  auto found =
      std::ranges::find(commands_.rbegin(), commands_.rend(), &completion, &Command::completion);
  return found == commands_.rend() ? nullptr : &*found;
}

bool Timeline::holdBack(StreamHandle other, drivers::Completion& completion) {
  std::lock_guard lock(mutex_);
  const Command* command = find(completion);
  if (!command) return true;
  if (backlog_ != 0 || !command->end) return false;
  check(api().cuStreamWaitEvent(other, command->end, 0), "order two queues");
  return true;
}

void Timeline::awaitFollowed(const Command& command) {
  for (auto [timeline, completion] : command.followed) {
    // Where another thread has that helm, it will finish the command.
    for (auto pause = 0us; !completion->isFinished(); pause = std::min(2 * pause + 1us, 1000us)) {
      if (pause > 1us) std::this_thread::sleep_for(pause);
      timeline->await(*completion);
    }
  }
}

void Timeline::issue(Command& command) {
  if (command.startsAlone) awaitFollowed(command);
  command.ran.start = now();
  attempt(command, [&] {
    if (!command.blocks) markStart(command);
    for (const auto& operation : command.deferred) operation();
    if (command.launch) command.launch->issue(stream_);
  });
  command.ran.end = now();
  markEnd(command);
  std::lock_guard lock(mutex_);
  --backlog_;
}

Timeline::Run Timeline::nextToIssue(bool mayBlock) {
  std::lock_guard lock(mutex_);
  if (backlog_ == 0) return {};
  auto next = commands_.end() - static_cast<ptrdiff_t>(backlog_);
  if (next->startsAlone && !(mayBlock && next == commands_.begin())) return {};
  Run run{&*next};
  while (run.size() < longGraph && next->isHeld && ++next != commands_.end() && next->isHeld)
    run.push_back(&*next);
  if (run.size() < longGraph) run.resize(run.size() < shortGraph ? 1 : shortGraph);
  return run;
}

bool Timeline::issueAsGraph(const Run& run) {
  boost::container::small_vector<const Launch*, longGraph> launches;
  for (const Command* command : run) launches.push_back(command->launch.get());
  if (!graphs_[run.size() == longGraph].issue(stream_, {launches.data(), launches.size()}))
    return false;
  std::lock_guard lock(mutex_);
  backlog_ -= run.size();
  return true;
}

void Timeline::issueBacklog(bool mayBlock) {
  for (Run run; !(run = nextToIssue(mayBlock)).empty();)
    if (run.size() == 1 || !issueAsGraph(run))
      for (Command* command : run) issue(*command);
}

void Timeline::look(drivers::Completion* goal) {
  Gpu::Current current(gpu_);
  issueBacklog(true);

  std::unique_lock lock(mutex_);
  const size_t issued = commands_.size() - backlog_;
  size_t count = 0;
  while (count < issued && !commands_[count].end && !commands_[count].blocks) ++count;
  if (issued == 0) return;
  count = std::min(count + 1, issued);
  Command& last = commands_[count - 1];
  lock.unlock();

  Result result = Result::Success;
  if (!last.end && !last.blocks) {
    if (goal == last.completion) {
      result = gpu_.drain(stream_);
    } else {
      attempt(last, [&] { last.end = takeEvent(last.timed); });
      result = api().cuEventRecord(last.end, stream_);
    }
  }
  if (last.end && result == Result::Success)
    result = goal ? api().cuEventSynchronize(last.end) : api().cuEventQuery(last.end);
  if (result == Result::NotReady) return;

  lock.lock();
  ended_ = count;
  fault_ = result == Result::Success ? "" : describeFault(result);
}

bool Timeline::advance(drivers::Completion* goal) {
  for (bool progressed = false; !goal || !goal->isFinished(); progressed = true) {
    if (ended_ == 0) look(goal);
    if (ended_ == 0 && !goal) return progressed;
    if (ended_ != 0) completeFirst();
  }
  return true;
}

void Timeline::completeFirst() {
  std::unique_lock lock(mutex_);
  Command command = std::move(commands_.front());
  commands_.pop_front();
  --ended_;
  lock.unlock();

  if (!fault_.empty()) command.failure = Error(CL_OUT_OF_RESOURCES, fault_);
  if (command.start && !command.blocks && !command.failure)
    attempt(command, [&] { command.ran = intervalOf(command); });
  lock.lock();
  for (EventHandle event : {command.start, command.end})
    if (event) spareEvents_[command.timed].push_back(event);
  lock.unlock();

  awaitFollowed(command);
  if (command.failure)
    command.completion->finish(command.failure->code(), command.ran, command.failure->what());
  else
    command.completion->finish(CL_COMPLETE, command.ran, {});
}

drivers::Interval Timeline::intervalOf(const Command& command) {
  Gpu::Current current(gpu_);
  float milliseconds = 0;
  check(api().cuEventElapsedTime(&milliseconds, command.start, command.end), "time a command");
  const uint64_t end = gpu_.timeOf(command.end);
  return {end - static_cast<uint64_t>(milliseconds * 1e6), end};
}

/// After a fault CUDA no longer tells which events had happened, so any kernel in flight may be it.
std::string Timeline::describeFault(Result result) {
  constexpr size_t mostNames = 4;
  std::vector<std::string_view> kernels;
  for (size_t i = 0; i < commands_.size() - backlog_ && kernels.size() <= mostNames; ++i)
    if (std::string_view name = commands_[i].kernel;
        !name.empty() && !std::ranges::count(kernels, name))
      kernels.push_back(name);
  if (kernels.size() > mostNames) kernels.back() = "a later one";

  std::string place;
  for (std::string_view kernel : kernels)
    (place += place.empty() ? " in the kernel " : " or ") += kernel;
  return gpu_.explainFault(fmt::format("a fault{}: {}", place, describe(result)));
}

void Timeline::await(drivers::Completion& completion) {
  burst_.end();
  // The watcher holds the helm only briefly, unless it is doing this thread's work.
  std::unique_lock helm(helm_, std::defer_lock);
  spinUntil(100us, [&] { return completion.isFinished() || helm.try_lock(); });
  if (!helm) return;
  if (std::lock_guard lock(mutex_); !find(completion)) return;
  advance(&completion);
}

void Timeline::close() {
  std::lock_guard lock(mutex_);
  closed_ = true;
  wakeWatcher_.notify_one();
}

void Timeline::watch() {
  for (Clock::time_point lastProgress;;) {
    News news = News::None;
    {
      std::unique_lock lock(mutex_);
      if (commands_.empty() && (closed_ || Clock::now() - lastProgress > lingering)) {
        wakeWatcher_.wait(lock, [&] { return closed_ || !commands_.empty(); });
        if (commands_.empty()) return;
      }
      news = std::exchange(news_, News::None);
    }
    if (news != News::None) lastProgress = Clock::now();
    // The longer a kernel has run, the less a late look at it costs. And each look holds CUDA's
    // lock against a thread that is busy enqueuing.
    std::this_thread::sleep_for(
        std::clamp((Clock::now() - lastProgress) / 32,
                   news == News::Unobserved ? leisurelyPause : shortestPause, longestPause));
    ExitGuard guard;
    if (!guard) return;
    if (std::unique_lock helm(helm_, std::try_to_lock); helm && advance(nullptr))
      lastProgress = Clock::now();
  }
}

} // namespace cruller::cuda
