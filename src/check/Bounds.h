// Whether an access lies within the object that its pointer came from, and is allowed there.
#pragma once

#include "check/Worker.h"

namespace cruller::check {

inline bool holds(const checked::Object& object, const std::byte* address, uint64_t size) {
  return size <= object.size && static_cast<uint64_t>(address - object.base) <= object.size - size;
}

/// For a pointer whose object has been lost on its way. Null if it points into none.
[[gnu::cold]] checked::Object* findObject(Item& item, const std::byte* address, uint64_t size);

[[gnu::cold]] std::nullptr_t suppress(Item& item, Fault fault, const checked::Object* object,
                                      const std::byte* address, uint64_t size,
                                      checked::Access access);

/// The object, or null if the access is faulty and must be suppressed.
[[gnu::always_inline]] inline checked::Object* admit(Item& item, checked::Object* object,
                                                     const std::byte* address, uint64_t size,
                                                     checked::Access access) {
  if (!object) [[unlikely]]
    object = findObject(item, address, size);
  auto refuse = [&](Fault fault) { return suppress(item, fault, object, address, size, access); };
  if (!object || !holds(*object, address, size)) return refuse(Fault::OutOfBounds);
  const uint64_t offset = address - object->base;
  if (offset & ((uint64_t{1} << access.alignmentLog) - 1)) return refuse(Fault::Misaligned);
  if (isPrivate(*object)) return object;

  auto& shared = static_cast<SharedObject&>(*object);
  if (access.traits & checked::Writes) {
    if (!shared.mayWrite) return refuse(Fault::ReadOnly);
    shared.written.include({offset, offset + size});
  }
  if (access.traits & checked::Reads) {
    if (!shared.mayRead) return refuse(Fault::WriteOnly);
    shared.read.include({offset, offset + size});
  }
  return object;
}

} // namespace cruller::check
