#include "debug/PendingCommand.h"

#include "support/Fork.h"

using Record = cruller::debug::PendingCommand::Record;

/// A debugger may stop the process between any two instructions, and must find the chain whole.
extern "C" {
[[gnu::visibility("default")]] constinit std::atomic<Record*> cruller_commands;
}

namespace cruller::debug {
namespace {

std::mutex listMutex;

} // namespace

PendingCommand::PendingCommand(Event event, const void* queue, std::string name,
                               std::vector<Event> waitsFor)
    : name_(std::move(name)), waitsFor_(std::move(waitsFor)),
      record_{nullptr, nullptr, event, queue, name_.c_str(), waitsFor_.data(), waitsFor_.size()} {
  const ProcessLock lock(listMutex);
  Record* first = cruller_commands;
  record_.next = first;
  if (first) first->previous = &record_;
  cruller_commands = &record_;
}

PendingCommand::~PendingCommand() {
  const ProcessLock lock(listMutex);
  Record* next = record_.next;
  (record_.previous ? record_.previous->next : cruller_commands) = next;
  if (next) next->previous = record_.previous;
}

} // namespace cruller::debug
