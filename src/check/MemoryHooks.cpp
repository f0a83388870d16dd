// Loads, stores and copies: each is admitted and tracked, and its shadow goes along with it.
#include "check/Bounds.h"
#include "check/Bytes.h"
#include "check/Hooks.h"
#include "check/Tracking.h"

namespace cruller::check::hooks {
namespace {

using checked::Sink;
using checked::Space;

/// A work-item that polls lets the others run after this many reads.
constexpr uint32_t pollsPerTurn = 256;

bool isBuffer(const Object& object) {
  return object.variable->space == Space::Global || object.variable->space == Space::Constant;
}

SharedObject* tracked(Object& object) {
  if (isPrivate(object)) return nullptr;
  auto& shared = static_cast<SharedObject&>(object);
  return shared.history.writes ? &shared : nullptr;
}

uint8_t* shadowOf(const Object& object, const std::byte* address) {
  return object.shadow ? object.shadow + (address - object.base) : nullptr;
}

/// A buffer's shadow outlives the launch and its origins, so the argument becomes the origin.
[[gnu::noinline]] void adoptShadow(uint8_t* to, const uint8_t* from, uint64_t size,
                                   const Object& buffer) {
  for (uint64_t i = 0; i < size; ++i) to[i] = from[i] != 0 ? buffer.variable->origin : 0;
}

[[gnu::always_inline]] inline const uint8_t* shadowToRead(Item& item, const Object& object,
                                                          const std::byte* address, uint16_t size) {
  const uint8_t* shadow = shadowOf(object, address);
  if (!shadow) return zeros;
  if (!isBuffer(object) || areZero(shadow, size) || size > sizeof item.worker->scratch)
    return shadow;
  adoptShadow(item.worker->scratch, shadow, size, object);
  return item.worker->scratch;
}

/// Of a value on its way out of the kernel. Returns the shadow that it is to have there.
[[gnu::cold]] const uint8_t* checkStored(Item& item, const Object& target, Access access,
                                         const uint8_t* shadow) {
  // The elements of a vector that an assignment only passes through have the target's own origin.
  const uint64_t own = access.traits & checked::Partial ? target.variable->origin : 0;
  const uint8_t* found = std::find_if(shadow, shadow + access.size,
                                      [&](uint8_t origin) { return origin != 0 && origin != own; });
  if (found == shadow + access.size) return shadow;
  item.worker->reportUninitialised(item, access.site, *found, Sink::Output);
  return zeros;
}

/// Of a struct that is copied into a buffer. The buffer's type tells data from padding, or failing
/// that a private variable's shadow does. Other bytes pass through in silence.
void checkCopied(Item& item, uint32_t site, const Object& target, uint64_t offset,
                 const Object& source, const uint8_t* shadow, uint64_t size) {
  const checked::Kernel& kernel = item.worker->launch.kernel;
  const checked::Variable& variable = *target.variable;
  const bool isTyped = variable.dataBytes && size == variable.elementSize && offset % size == 0;
  const uint64_t firstPrivate = kernel.sharedCount == kernel.variableCount
                                    ? UINT64_MAX
                                    : kernel.variables[kernel.sharedCount].origin;
  for (uint64_t i = 0; i < size; ++i) {
    if (shadow[i] == 0) continue;
    const uint8_t origin = isBuffer(source) ? source.variable->origin : shadow[i];
    if (isTyped ? variable.dataBytes[i] != 0 : origin >= firstPrivate)
      return item.worker->reportUninitialised(item, site, origin, Sink::Output);
  }
}

/// An atomic access that writes.
Places update(Item& item, Object* object, std::byte* address, Access access) {
  Worker& worker = *item.worker;
  object = admit(item, object, address, access.size, access);
  if (!object) return {std::memset(worker.scratch, 0, access.size), zeros};
  if (SharedObject* shared = tracked(*object)) {
    trackWrite(item, *shared, address, access.size, access, nullptr);
    release(item, *shared, access);
  }

  uint8_t* shadow = shadowOf(*object, address);
  if (!shadow || areZero(shadow, access.size)) return {address, zeros};
  if (access.traits & checked::Reads) {
    if (!isBuffer(*object)) return {address, shadow};
    worker.reportUninitialised(item, access.site, object->variable->origin, Sink::Output);
  }
  std::memset(shadow, 0, access.size);
  return {address, zeros};
}

} // namespace

Places load(Item& item, Object* object, std::byte* address, Access access) {
  object = admit(item, object, address, access.size, access);
  if (!object) return {zeros, zeros};
  if (SharedObject* shared = tracked(*object); shared && !(access.traits & checked::Partial))
    trackRead(item, *shared, address, access.size, access);
  return {address, shadowToRead(item, *object, address, access.size)};
}

void store(Item& item, Object* object, std::byte* address, Access access, const uint8_t* value) {
  object = admit(item, object, address, access.size, access);
  if (!object) return;
  const uint8_t* shadow = value + access.size;
  if (object->variable->space != Space::Local && !isPrivate(*object) &&
      !areZero(shadow, access.size))
    shadow = checkStored(item, *object, access, shadow);
  if (uint8_t* to = shadowOf(*object, address)) copyBytes(to, shadow, access.size);
  if (SharedObject* shared = tracked(*object))
    trackWrite(item, *shared, address, access.size, access, value);
  else
    copyBytes(address, value, access.size);
}

Places atomic(Item& item, Object* object, std::byte* address, Access access) {
  if (!object) object = findObject(item, address, access.size);
  const bool polls = access.traits & checked::Polls && object && !isPrivate(*object);
  if (polls && ++item.polls % pollsPerTurn == 0) item.worker->wait(item, Worker::Wait::Poll);
  const Places places = access.traits & checked::Writes ? update(item, object, address, access)
                                                        : load(item, object, address, access);
  // Only now, since it puts nothing before itself.
  if (polls) acquire(item, static_cast<SharedObject&>(*object), access);
  return places;
}

void fill(Item& item, uint32_t site, Object* object, std::byte* address, uint64_t byte,
          uint64_t size) {
  const Access access{site, 0, 0, checked::Writes};
  object = admit(item, object, address, size, access);
  if (!object) return;
  if (uint8_t* shadow = shadowOf(*object, address)) std::memset(shadow, 0, size);
  std::memset(address, static_cast<int>(byte), size);
  if (SharedObject* shared = tracked(*object))
    trackWrite(item, *shared, address, size, access, nullptr);
}

void copy(Item& item, uint32_t site, Object* target, std::byte* to, Object* source, std::byte* from,
          uint64_t size) {
  const Access reading{site, 0, 0, checked::Reads}, writing{site, 0, 0, checked::Writes};
  source = admit(item, source, from, size, reading);
  if (!source) return fill(item, site, target, to, 0, size);
  target = admit(item, target, to, size, writing);
  if (!target || to == from) return;
  if (SharedObject* shared = tracked(*source)) trackRead(item, *shared, from, size, reading);

  const uint8_t* fromShadow = shadowOf(*source, from);
  if (fromShadow && isBuffer(*target))
    checkCopied(item, site, *target, to - target->base, *source, fromShadow, size);
  if (uint8_t* toShadow = shadowOf(*target, to)) {
    if (!fromShadow)
      std::memset(toShadow, 0, size);
    else if (isBuffer(*source))
      adoptShadow(toShadow, fromShadow, size, *source);
    else
      std::memmove(toShadow, fromShadow, size);
  }
  if (SharedObject* shared = tracked(*target))
    trackWrite(item, *shared, to, size, writing, from);
  else
    std::memmove(to, from, size);
}

} // namespace cruller::check::hooks
