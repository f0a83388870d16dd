// The commands that are in flight on one CUDA stream, from their issue to their completion.
//
// Whichever thread has the helm issues deferred commands and completes finished ones: an
// application thread that is waiting anyway, or else a watcher that polls while anything is in
// flight. So enqueuing wakes no thread, and a wait involves no other.
//
// Launches that come in a burst, and whose events nobody has, are held back until they fill a graph
// or anything else happens.
#pragma once

#include "drivers/cuda/Burst.h"
#include "drivers/cuda/Graph.h"
#include "support/Error.h"
#include "support/Thread.h"

#include <condition_variable>
#include <deque>
#include <functional>

namespace cruller::cuda {

class Timeline;

struct Command {
  drivers::Completion* completion = nullptr;
  bool timed = false;
  /// It is issued only once all before it, and all that it follows, are complete.
  bool startsAlone = false;
  /// Its operations return only when host memory has been read or written.
  bool blocks = false;
  /// The operations that are still to be issued.
  std::vector<std::function<void()>> deferred;
  /// The same.
  std::unique_ptr<Launch> launch;
  /// It may wait for more launches, and go out with them.
  bool isHeld = false;
  std::vector<std::pair<Timeline*, drivers::Completion*>> followed;
  std::string_view kernel;

  EventHandle start = nullptr;
  /// Recording one costs half as much as a launch, so most commands share a later one's.
  EventHandle end = nullptr;
  /// Of one that blocks.
  drivers::Interval ran;
  std::optional<Error> failure;
};

class Timeline {
public:
  /// Starts its watcher, which shares it.
  static std::shared_ptr<Timeline> create(Gpu& gpu);

  explicit Timeline(Gpu& gpu);
  ~Timeline();

  StreamHandle stream() const { return stream_; }

  /// Whether a new command must be deferred, so as not to overtake one that is.
  bool hasBacklog() const { return backlog_.load(std::memory_order_acquire) != 0; }

  /// Called for each launch. Returns whether it comes in a burst, and so should be deferred.
  bool noteLaunch() { return burst_.noteLaunch(); }
  /// Issues what it can of the backlog without waiting.
  void flush();

  /// Called before the first operation of a command. The context must be current.
  void markStart(Command& command);
  /// The context must be current.
  void add(Command command);

  /// Has another stream wait for one of our commands. False if that has not been issued yet.
  bool holdBack(StreamHandle other, drivers::Completion& completion);

  void await(drivers::Completion& completion);
  /// Lets the watcher go.
  void close();

private:
  static constexpr size_t longGraph = 16, shortGraph = 4;
  using Run = boost::container::small_vector<Command*, longGraph>;

  void markEnd(Command& command);
  void issue(Command& command);
  /// One command, or held launches that fill a graph, or nothing.
  Run nextToIssue(bool mayBlock);
  bool issueAsGraph(const Run& run);
  /// The caller has the helm, and the context is current.
  void issueBacklog(bool mayBlock);
  /// Without a goal it does not wait. Returns whether anything was completed.
  bool advance(drivers::Completion* goal);
  Command* find(drivers::Completion& completion);
  /// Finds out how many commands at the front have ended. Without a goal it does not wait.
  void look(drivers::Completion* goal);
  void completeFirst();
  static void awaitFollowed(const Command& command);
  drivers::Interval intervalOf(const Command& command);
  std::string describeFault(Result result);
  void watch();

  EventHandle takeEvent(bool timed);

  Gpu& gpu_;
  StreamHandle stream_ = nullptr;
  /// A callback may itself wait for a command.
  std::recursive_mutex helm_;
  /// The short one and the long one. The helm guards them.
  std::unique_ptr<Graph[]> graphs_ = std::make_unique<Graph[]>(2);
  Burst burst_;

  Mutex mutex_;
  std::condition_variable_any wakeWatcher_;
  std::deque<Command> commands_;
  /// How many at the end of commands_ have not been issued.
  std::atomic<size_t> backlog_ = 0;
  /// How many at its front have ended on the GPU, and the fault that ended them if one did.
  size_t ended_ = 0;
  std::string fault_;
  /// Untimed, and timed.
  std::vector<EventHandle> spareEvents_[2];
  /// What was added since the watcher last looked.
  enum class News { None, Unobserved, Wanted } news_ = News::None;
  bool closed_ = false;
};

} // namespace cruller::cuda
