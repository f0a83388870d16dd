// Lists the commands of debug contexts where a debugger can read them without running any code.
// src/debug/gdb/cruller_gdb/queues.py reads these records by offset.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

namespace cruller::debug {

/// It is on the list, which the driver exports as `cruller_commands`, for as long as it lives.
class PendingCommand {
public:
  /// An event, which must outlive this.
  struct Event {
    /// Of its command. 0 for a user event.
    uint64_t number;
    const std::atomic<int32_t>* status;
  };

  PendingCommand(Event event, const void* queue, std::string name, std::vector<Event> waitsFor);
  PendingCommand(const PendingCommand&) = delete;
  PendingCommand& operator=(const PendingCommand&) = delete;
  ~PendingCommand();

  struct Record {
    std::atomic<Record*> next;
    Record* previous;
    Event event;
    const void* queue;
    const char* name;
    const Event* waitsFor;
    uint64_t waitCount;
  };

private:
  std::string name_;
  std::vector<Event> waitsFor_;
  Record record_;
};

} // namespace cruller::debug
