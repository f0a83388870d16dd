// The checks of the host's side: what core tells them, and only when check::enabled(). Objects are
// known by their addresses, so that core keeps nothing for the checker.
#pragma once

#include "check/Findings.h"

#include <CL/cl.h>

#include <memory>
#include <span>

namespace cruller::check {

/// The bytes from `begin` up to `end`.
struct Extent {
  uint64_t begin = UINT64_MAX;
  uint64_t end = 0;

  bool overlaps(Extent other) const { return begin < other.end && other.begin < end; }
  void include(Extent other) {
    begin = std::min(begin, other.begin);
    end = std::max(end, other.end);
  }
};

/// The bytes that a memory object shares with its views.
struct Store {
  struct Mapping {
    Extent extent;
    bool writes = false;
  };

  uint64_t number = 0;
  uint64_t size = 0;
  /// As in cruller/CheckedForm.h. Null if the store was initialised when it was made.
  std::unique_ptr<uint8_t[]> shadow;
  /// The host has written all of it, so there is no need to look at the shadow.
  bool isInitialised = true;
  std::multimap<const void*, Mapping> mappings;
};

/// A memory object.
struct View {
  std::shared_ptr<Store> store;
  uint64_t offset = 0;
  cl_mem_flags flags = 0;
};

/// What a command has done to a memory object.
struct Touch {
  const void* memory = nullptr;
  /// Counted from the object's first byte.
  Extent extent;
  bool writes = false;
  /// Of the kernel's argument, if it is one.
  std::string name;
};

/// A queue or a memory object.
void destroyed(const void* object);

void storeCreated(const void* memory, uint64_t size, cl_mem_flags flags);
void viewCreated(const void* memory, const void* parent, uint64_t offset, cl_mem_flags flags);
View viewOf(const void* memory);
void mapped(const void* memory, const void* pointer, Store::Mapping mapping);
void unmapped(const void* memory, const void* pointer);
/// By a transfer. The bytes count as initialised, unless they are copies of `from` that are not.
void written(const Touch& to, const Touch* from = nullptr);

struct Submission {
  const void* event;
  const void* queue;
  std::string name;
  bool isKernel;
  /// Whether it follows all earlier commands of its queue, and whether all later ones follow it.
  bool followsAll;
  bool precedesAll;
  std::vector<const void*> waitList;
  std::vector<const void*> memories;
};

void submitted(const Submission& submission);
void touched(const void* event, const Touch& touch);
/// Reports the command's conflicts with those that have completed before it.
void completed(const void* event);
void userEventCreated(const void* event);
/// The application has learnt that the event, or all of the queue, is complete.
void observed(const void* event);
void finished(const void* queue);

} // namespace cruller::check
