// The events of one family. The caller holds its lock.
#pragma once

#include <CL/cl.h>

#include <deque>
#include <vector>

namespace cruller::enqueue {

struct Command;

struct Event {
  bool isComplete() const { return open == 0; }

  /// Its own command or its status as a user event, and each descendant that it still waits for.
  uint64_t open = 1;
  /// CL_COMPLETE, or the first error among those.
  cl_int outcome = CL_COMPLETE;
  bool isUser = false;
  /// That of the nearest ancestor which has one. A command without an event leaves no trace when it
  /// has run, so a kernel can enqueue itself any number of times.
  Event* parent = nullptr;
  std::vector<Command*> waiting;

  uint64_t started = 0;
  uint64_t ended = 0;
  uint64_t completed = 0;
  /// Where capture_event_profiling_info wants its two numbers.
  uint64_t* capture = nullptr;

  uint32_t references = 1;
  /// With its index, it makes a handle that no later event has.
  uint32_t generation = 0;
  uint32_t index = 0;
};

class Events {
public:
  /// CLK_NULL_EVENT
  static constexpr uint64_t none = UINT64_MAX;

  /// Throws EventAllocationFailure.
  Event& create();
  /// Positive.
  static int64_t handleOf(const Event& event);
  /// Null unless the kernel holds a reference to it.
  Event* find(uint64_t handle);
  void release(Event& event);

  /// Ends one of the things that the event waits for. Adds to `ready` the commands that can now
  /// run, or must be dropped since an event has failed.
  void close(Event& event, cl_int outcome, std::vector<Command*>& ready);

  static void writeTimes(const Event& event);

private:
  void recycleIfUnused(Event& event);

  std::deque<Event> events_;
  std::vector<Event*> unused_;
};

} // namespace cruller::enqueue
