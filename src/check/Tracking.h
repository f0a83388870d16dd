// Compares each access to shared memory with the history of its words, and enters it there.
#pragma once

#include "check/Worker.h"

namespace cruller::check {

// The object must have a history.
void trackRead(Item& item, SharedObject& object, std::byte* address, uint64_t size,
               checked::Access access);
/// A plain write of `value` is made here too, before its stamp can be seen: then another that
/// writes the same can tell, and two such writes are no race. Null if the caller writes.
void trackWrite(Item& item, SharedObject& object, std::byte* address, uint64_t size,
                checked::Access access, const void* value);

// An atomic access to this object, with which work-items may synchronise.
void acquire(Item& item, const SharedObject& object, const std::byte* address,
             checked::Access access);
void release(Item& item, const SharedObject& object, const std::byte* address,
             checked::Access access);

} // namespace cruller::check
