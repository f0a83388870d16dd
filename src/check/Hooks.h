// What checked code calls, each with the work-item first. backend/checker names them as text, and
// Hooks.cpp lists them for findImport().
#pragma once

#include "check/Worker.h"
#include "cruller/Pipe.h"

namespace cruller::check::hooks {

using checked::Access;
using checked::Object;

// MemoryHooks.cpp. An object is null where the pointer has lost it.

/// Where the kernel is to make an access, and where it finds the shadow of what it reads. That is
/// followed by its origin.
struct Places {
  const void* data;
  const uint8_t* shadow;
};

Places load(Item& item, Object* object, std::byte* address, Access access);
/// `value` is followed by its shadow, unless the origin is zero.
void store(Item& item, Object* object, std::byte* address, Access access, const uint8_t* value,
           uint8_t origin);
/// Also for volatile reads.
Places atomic(Item& item, Object* object, std::byte* address, Access access);
/// The accesses of these two have no size of their own.
void fill(Item& item, Object* object, std::byte* address, Access access, uint8_t byte,
          uint64_t size);
void copy(Item& item, Object* target, std::byte* to, Access writing, Object* source,
          std::byte* from, Access reading, uint64_t size);

// Bounds.cpp

/// An access has `index` for an array of `count` within the object.
void badSubscript(Item& item, Object* object, const std::byte* address, Access access,
                  uint64_t size, int64_t index, uint64_t count);
/// Whether the access may be made.
uint32_t image(Item& item, Object* object, Access access, uint64_t sampler, double x, double y,
               double z);
void remember(Item& item, Object* object, const void* pointer);
/// Of a pointer that was in memory or an integer.
Object* recall(Item& item, const std::byte* pointer, bool mayBeHosts);
/// The Space that a generic pointer points into: Private, Local or Global.
uint32_t spaceOf(Item& item, Object* object, const std::byte* pointer);

// GroupHooks.cpp

void barrier(Item& item, uint32_t site, uint32_t fences);
/// A sub-group function, which the lanes of `members` must all reach. A barrier has `fences`.
void meet(Item& item, uint32_t site, abi::Meeting* meeting, uint32_t members, uint32_t fences);
void fence(Item& item);
/// The work-item's share of the copy lies between these two. The first returns its event.
uint64_t beginAsyncCopy(Item& item, uint32_t site, uint64_t hashOfArguments, uint64_t event);
void endAsyncCopy(Item& item);
void awaitAsyncCopies(Item& item, uint32_t site, uint32_t count, Object* object,
                      const uint64_t* events);

// PipeHooks.cpp

void followPipe(Item& item, uint32_t site, abi::PipeStep step, const abi::Pipe* pipe,
                uint64_t reservation, uint32_t number);

// Hooks.cpp

void uninitialised(Item& item, uint32_t site, uint8_t origin, checked::Sink sink);
void badLane(Item& item, uint32_t site, uint64_t index, uint64_t count);
void dividedByZero(Item& item, uint32_t site);

} // namespace cruller::check::hooks
