#include "core/Command.h"

#include "check/Host.h"
#include "core/CommandCheck.h"
#include "core/CommandTrace.h"
#include "core/Scheduler.h"
#include "support/Error.h"
#include "support/Log.h"

namespace cruller::core {

Command::Command(Queue& queue, cl_command_type type, Venue venue)
    : Event(queue.context(), type, CL_QUEUED), queue_(queue), venue_(venue),
      timed_(queue.isProfiled() || trace::enabled()) {
  queue.requireOnHost();
  if (timed_) times_.queued = now();
}

Command::~Command() = default;

void Command::endOwnWork() {
  if (timed_) times_.ownWorkEnded = now();
}

void Command::listForDebugger(uint64_t number) {
  listing_ = std::make_unique<Listing>();
  std::vector<debug::PendingCommand::Event> waitsFor;
  for (const Dependency& dependency : dependencies_) {
    Event& event = *listing_->awaited.emplace_back(dependency.event);
    waitsFor.push_back({event.command() ? event.command()->number() : 0, event.statusWord()});
  }
  listing_->entry.emplace(debug::PendingCommand::Event{number, statusWord()}, queue_->handle(),
                          std::string(name()), std::move(waitsFor));
}

/// Skips the step if the command has been cancelled or has failed.
template <class Step>
void Command::attempt(Step step) {
  if (outcome_ != CL_COMPLETE) return;
  try {
    step();
  } catch (const std::exception&) {
    Error error = currentError();
    reportFailure(error.code(), error.what());
  }
}

bool Command::execute() {
  CRULLER_LOG(Debug, Queue, "command {} ({}) {}", number_, name(),
              outcome_ == CL_COMPLETE ? "starts"
                                      : "is cancelled: an event in its wait list failed");
  if (timed_) times_.started = now();
  attempt([&] {
    for (const Use& use : uses_) use.memory->acquire(use.device, use.range, use.access);
  });

  if (isPipelined()) {
    // One that has failed goes through the stream too, so as not to overtake those before it.
    std::lock_guard lock(queue_->issuing_);
    try {
      queue_->stream().begin(timed_);
      attempt([&] {
        for (const Ref<Command>& earlier : followed_)
          queue_->stream().follow(earlier->queue_->stream(), *earlier);
        run();
      });
      queue_->stream().end(*this);
      return false;
    } catch (const std::exception&) {
      attempt([] { throw; });
    }
  } else {
    attempt([&] { run(); });
  }
  if (timed_) times_.ended = now();
  wrapUp();
  return true;
}

void Command::finish(cl_int status, drivers::Interval ran, std::string_view reason) {
  if (timed_) {
    times_.started = std::max(ran.start, times_.submitted);
    times_.ended = std::max(ran.end, times_.started);
  }
  if (status != CL_COMPLETE && outcome_ == CL_COMPLETE) reportFailure(status, reason);
  wrapUp();
  scheduler().complete(*this);
}

void Command::reportFailure(cl_int status, std::string_view reason) {
  outcome_ = status;
  queue_->keepFailure(status);
  std::string message = fmt::format("{} failed: {} ({})", name(), reason, errorName(status));
  CRULLER_LOG(Error, Queue, "{}", message);
  cruller_breakpoint(commandName(type()), status, message.c_str());
  context().notify(message);
}

/// An application that has seen the event complete must find its objects free of the command.
void Command::wrapUp() {
  attempt([&] { collect(); });
  if (check::enabled()) [[unlikely]] {
    attempt([&] { checkAccesses(*this); });
    check::completed(static_cast<Event*>(this));
  }
  CRULLER_LOG(Debug, Queue, "command {} ({}) ends with {}", number_, name(), errorName(outcome_));
  if (trace_) trace_->record(*this, outcome_);
  dropResources();
  uses_.clear();
  dependencies_.clear();
  followed_.clear();
  listing_.reset();
}

} // namespace cruller::core
