// A command and its event are one object, and so one allocation.
#pragma once

#include "core/Memory.h"
#include "core/Queue.h"
#include "debug/PendingCommand.h"

#include <boost/container/small_vector.hpp>

namespace cruller::core {

class CommandTrace;
class Scheduler;

class Command : public Event,
                public Link<Queue>,
                public Link<Scheduler>,
                private drivers::Completion {
public:
  /// Memory that the command reads or writes. It is made current before the command runs.
  struct Use {
    Ref<Memory> memory;
    ByteRange range;
    Access access;
    /// Where: the queue's device, or null for the host.
    Device* device;
  };

  /// On the monotonic clock. They are taken only for a profiled queue or a trace.
  struct Times {
    uint64_t queued = 0;
    uint64_t submitted = 0;
    uint64_t started = 0;
    uint64_t ended = 0;
    /// Of a kernel that enqueues others: when it ended itself. Otherwise 0.
    uint64_t ownWorkEnded = 0;
  };

  Queue& queue() const { return *queue_; }
  /// Commands are numbered from 1, in the order in which they were enqueued.
  uint64_t number() const { return number_; }
  const Times& times() const { return times_; }
  std::span<const Use> uses() const { return {uses_.data(), uses_.size()}; }
  bool launchesKernel() const {
    return type() == CL_COMMAND_NDRANGE_KERNEL || type() == CL_COMMAND_TASK;
  }
  /// Whether it waits for all that is before it in its queue.
  bool waitsForAll() const {
    return !hasWaitList_ && (type() == CL_COMMAND_MARKER || type() == CL_COMMAND_BARRIER);
  }
  /// For logs and traces, until the command is done.
  virtual std::string_view name() const { return commandName(type()); }
  /// The same, for the size of its work.
  virtual std::string describeSize() const { return {}; }
  /// Null unless there is a trace.
  const CommandTrace* trace() const { return trace_.get(); }
  /// Before it is submitted: the application will get its event.
  void observe() { observed_ = true; }

protected:
  /// Where the work is done: in the queue's stream, or by the host once all before it is complete.
  enum class Venue { Stream, Host };

  Command(Queue& queue, cl_command_type type, Venue venue);
  ~Command() override;

  void use(Memory& memory, ByteRange range, Access access, Device* device) {
    uses_.push_back({memory, range, access, device});
  }

  /// Within run(): the rest of the time is its children's.
  void endOwnWork();

  /// Whether run() is so short that the enqueueing thread had better call it at once.
  virtual bool isBrief() const = 0;
  virtual void run() = 0;
  /// After the device has finished, and before the event completes.
  virtual void collect() {}
  /// Lets go of all that the application could see being kept alive.
  virtual void dropResources() {}

private:
  friend class Scheduler;

  enum class Stage { Blocked, Ready, Running, Issued };

  bool isPipelined() const { return venue_ == Venue::Stream && queue_->isAsynchronous(); }
  /// Whether its stream can hold it back until `earlier` is done, so that core need not.
  bool isOrderedByStream(const Command& earlier) const {
    return isPipelined() && earlier.isPipelined() &&
           (earlier.queue_ == queue_ || queue_->stream().canFollow(earlier.queue_->stream()));
  }

  /// What `cl queue` shows of a command in a debug context.
  struct Listing {
    std::vector<Ref<Event>> awaited;
    std::optional<debug::PendingCommand> entry;
  };

  void listForDebugger(uint64_t number);

  /// Runs the command, or issues it. False if the stream will call finish() later.
  bool execute();
  void finish(cl_int status, drivers::Interval ran, std::string_view reason) override;
  bool isFinished() const override { return isDone(); }
  bool isObserved() const override { return observed_; }
  template <class Step>
  void attempt(Step step);
  void reportFailure(cl_int status, std::string_view reason);
  void wrapUp();

  Ref<Queue> queue_;
  const Venue venue_;
  const bool timed_;
  bool hasWaitList_ = false;
  bool observed_ = false;
  Stage stage_ = Stage::Blocked;
  /// What the event's status will be.
  std::atomic<cl_int> outcome_ = CL_COMPLETE;
  unsigned unmet_ = 0;
  uint64_t number_ = 0;
  Times times_;
  boost::container::small_vector<Dependency, 2> dependencies_;
  /// Those of its wait list that are in other streams, which its own follows.
  std::vector<Ref<Command>> followed_;
  boost::container::small_vector<Use, 4> uses_;
  std::unique_ptr<Listing> listing_;
  std::unique_ptr<CommandTrace> trace_;
};

/// A marker or a barrier: all that it does is wait.
class Marker final : public Command {
public:
  Marker(Queue& queue, cl_command_type type) : Command(queue, type, Venue::Host) {}

private:
  bool isBrief() const override { return true; }
  void run() override {}
};

} // namespace cruller::core
