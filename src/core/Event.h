#pragma once

#include "core/Context.h"
#include "support/Thread.h"

#include <boost/intrusive/list.hpp>

#include <functional>
#include <list>

namespace cruller::core {

class Command;

/// A list whose links lie in its elements, so that scheduling allocates nothing. `Tag` tells apart
/// the lists that one element can be in.
template <class Tag>
using Link =
    boost::intrusive::list_base_hook<boost::intrusive::tag<Tag>,
                                     boost::intrusive::link_mode<boost::intrusive::normal_link>>;
template <class T, class Tag = T>
using LinkedList = boost::intrusive::list<T, boost::intrusive::base_hook<Link<Tag>>,
                                          boost::intrusive::constant_time_size<false>>;

/// A command's wait for an event. The command owns it, and the event lists it until it is met.
struct Dependency : Link<Dependency> {
  Ref<Event> event;
  Command* command = nullptr;
  /// From a wait list, so the event's failure cancels the command. The others only give order.
  bool listed = false;
};

/// The scheduler makes every change to an event, under its lock.
class Event : public Object<_cl_event> {
public:
  struct Callback {
    /// CL_SUBMITTED, CL_RUNNING or CL_COMPLETE.
    cl_int status;
    std::function<void(cl_int status)> call;
  };
  /// A list, so that taking out those that are due allocates nothing.
  using Callbacks = std::list<Callback>;

  Context& context() const { return context_; }
  cl_command_type type() const { return type_; }
  cl_int status() const { return status_.load(std::memory_order_acquire); }
  /// Where a debugger reads the status.
  const std::atomic<cl_int>* statusWord() const { return &status_; }
  /// Complete, or failed.
  bool isDone() const { return status() <= CL_COMPLETE; }
  /// Null for a user event.
  Command* command();

protected:
  Event(Context& context, cl_command_type type, cl_int status)
      : context_(context), type_(type), status_(status) {}

private:
  friend class Scheduler;

  /// An event is settled once it is done and its callbacks have returned. Waits end only then.
  enum Settlement : uint32_t { Unsettled, Awaited, Settled };

  Context& context_;
  const cl_command_type type_;
  std::atomic<cl_int> status_;
  Futex settlement_ = Unsettled;
  LinkedList<Dependency> dependants_;
  Callbacks callbacks_;
};

class UserEvent final : public Event {
public:
  explicit UserEvent(Context& context)
      : Event(context, CL_COMMAND_USER, CL_SUBMITTED), owner_(context) {}

private:
  Ref<Context> owner_;
};

/// Such as "NDRangeKernel".
const char* commandName(cl_command_type type);

} // namespace cruller::core
