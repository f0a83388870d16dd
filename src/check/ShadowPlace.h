// The shadow of the bytes that an access touches, and their origins: see cruller/CheckedForm.h.
#pragma once

#include "check/Bytes.h"
#include "check/Launch.h"

namespace cruller::check {

struct ShadowPlace {
  ShadowPlace(const checked::Object& object, const std::byte* address)
      : object(object), offset(address - object.base) {}

  bool isClean(uint16_t size) const { return !object.shadow || areZero(bits(), size); }

  /// Whether it is private or local. A buffer's shadow outlives the launch and its origins, so
  /// there the argument is the origin of all.
  bool hasOrigins() const {
    return isPrivate(object) || object.variable->space == checked::Space::Local;
  }

  /// Marks the bytes as initialised.
  [[gnu::always_inline]] void clear(uint64_t size) const {
    if (!object.shadow) return;
    withSize(size, [&](uint64_t known) { std::memset(bits(), 0, known); });
    if (object.variable->dataBytes) clearPadding(offset + size);
  }

  void copy(ShadowPlace from, uint64_t size) const {
    if (!from.object.shadow) return clear(size);
    if (!object.shadow) return;
    std::memmove(bits(), from.bits(), size);
    if (!hasOrigins()) return;
    if (from.hasOrigins())
      std::memmove(origins(), from.origins(), size);
    else
      std::memset(origins(), from.origin(0), size);
  }

  // The others need an object that has a shadow.

  uint8_t* bits() const { return object.shadow + offset; }
  uint8_t origin(uint64_t byte) const {
    return hasOrigins() ? origins()[byte] : object.variable->origin;
  }

  /// Of bytes that are not clean: their shadow, and after it the origin of the first such.
  [[gnu::noinline]] void read(uint8_t* to, uint64_t size) const {
    std::memcpy(to, bits(), size);
    to[size] = origin(std::find_if(to, to + size, std::identity()) - to);
  }

  /// Only where there are origins.
  void write(const uint8_t* shadow, uint8_t origin, uint64_t size) const {
    std::memcpy(bits(), shadow, size);
    std::memset(origins(), origin, size);
  }

  const checked::Object& object;
  const uint64_t offset;

private:
  uint8_t* origins() const { return bits() + object.size; }

  /// It is set with the member before it, so that a struct may then be copied word by word.
  void clearPadding(uint64_t at) const {
    const checked::Variable& variable = *object.variable;
    for (; at < object.size && object.shadow[at] != 0 &&
           !variable.dataBytes[at % variable.elementSize];
         ++at)
      object.shadow[at] = 0;
  }
};

} // namespace cruller::check
