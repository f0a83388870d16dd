// Decides when each command runs, and on which thread.
//
// Handing work to another thread costs more than most small commands do. So a brief command runs
// in the call that enqueues it, and a thread that waits runs the commands that it waits for. The
// driver's own runner threads take the rest: at once after a flush, and otherwise when a command
// has lain ready for a moment and no one has come for it.
#pragma once

#include "core/Command.h"

namespace cruller::core {

class Scheduler {
public:
  /// With `blocking`, returns when the command is done.
  void submit(Command& command, std::span<Event* const> waitList, bool blocking);
  /// The application will not come for the commands that are ready.
  void flush();
  void wait(Event& event);
  /// Waits for all that the queue holds now.
  void finish(Queue& queue);

  /// False if the event already has a status.
  [[nodiscard]] bool setUserStatus(Event& event, cl_int status);
  /// A callback whose status has been reached is called at once.
  void addCallback(Event& event, Event::Callback callback);
  /// For a command that an asynchronous stream has finished.
  void complete(Command& command);

private:
  friend Scheduler& scheduler();
  using Lock = std::unique_lock<Mutex>;

  Scheduler();

  // The graph of commands. All of these are called with the lock held, and return with it held.
  void gatherDependencies(Command& command, std::span<Event* const> waitList);
  static bool isMet(const Dependency& dependency);
  void releaseDependants(Event& event);
  void start(Lock& lock, Command& command);
  void startReady(Lock& lock, Command& command);
  void callBack(Lock& lock, Event& event, cl_int status);
  void conclude(Lock& lock, Event& event, cl_int status);
  void retire(Command& command);

  // Threads that wait.
  void wait(Lock& lock, Event& target);
  static Event* blockerOf(Command& command);
  static bool isSettled(const Event& event);
  static void sleepUntilSettled(Event& event);

  // The runners, in Runners.cpp.
  void attend(Lock& lock);
  void serve();
  void watch(Lock& lock);
  bool park(Lock& lock);
  void forgetOtherThreads();

  Mutex mutex_;
  uint64_t commandCount_ = 0;
  LinkedList<Command, Scheduler> ready_;
  /// Running or issued, and not yet settled.
  LinkedList<Command, Scheduler> started_;
  /// The ready commands are wanted now.
  bool urgent_ = false;

  /// At most one idle runner keeps an eye on the ready commands. The others are parked.
  enum class Watcher { None, Summoned, Dozing };
  Watcher watcher_ = Watcher::None;
  Futex watcherBell_ = 0;
  Futex parkingBell_ = 0;
  unsigned runners_ = 0;
  unsigned parked_ = 0;
};

Scheduler& scheduler();

} // namespace cruller::core
