// What core knows of a launch's arguments, and learns of their use.
#pragma once

#include "check/Host.h"
#include "cruller/Launch.h"

#include <functional>

namespace cruller::check {

/// A driver has no word for this, so it lasts for a scope, in which the thread's launches find it:
/// the host's own, and those of the blocks that this one enqueues.
class Bindings {
public:
  struct Binding {
    const void* memory = nullptr;
    View view;
    // The launch fills in the rest.
    abi::MemoryArgument bytes{};
    bool isImage = false;
    Extent read;
    Extent written;
  };

  explicit Bindings(size_t count) : arguments(count) { current_ = this; }
  Bindings(const Bindings&) = delete;
  ~Bindings() { current_ = nullptr; }
  static Bindings& current() { return *current_; }

  std::vector<Binding> arguments;
  /// Set if the context uses shared virtual memory. Returns the allocation that an address points
  /// into, which is empty for the system's memory.
  std::function<std::span<std::byte>(const void*)> findAllocation;

private:
  static inline constinit thread_local Bindings* current_ = nullptr;
};

/// While a kernel on this thread enqueues a block: the object that a captured pointer came from.
/// Where that is not known, it is the pointer itself with no size.
abi::MemoryArgument capturedObject(uint64_t pointer);

} // namespace cruller::check
