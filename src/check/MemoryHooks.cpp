// Loads, stores and copies: each is admitted and tracked, and its shadow goes along with it.
#include "check/Bounds.h"
#include "check/Hooks.h"
#include "check/ShadowPlace.h"
#include "check/Tracking.h"

namespace cruller::check::hooks {
namespace {

using checked::Sink;

/// A work-item that polls lets the others run after this many reads.
constexpr uint32_t pollsPerTurn = 256;

SharedObject* tracked(Object& object) {
  if (isPrivate(object)) return nullptr;
  auto& shared = static_cast<SharedObject&>(object);
  return shared.history.writes ? &shared : nullptr;
}

/// Of a struct that is copied into a buffer. The buffer's type tells data from padding, or failing
/// that a private variable's shadow does. Other bytes pass through in silence.
void checkCopied(Item& item, uint32_t site, ShadowPlace to, ShadowPlace from, uint64_t size) {
  const checked::Kernel& kernel = item.worker->launch.kernel;
  const checked::Variable& variable = *to.object.variable;
  const bool isTyped = variable.dataBytes && size == variable.elementSize && to.offset % size == 0;
  const uint64_t firstPrivate = kernel.sharedCount == kernel.variableCount
                                    ? UINT64_MAX
                                    : kernel.variables[kernel.sharedCount].origin;
  for (uint64_t i = 0; i < size; ++i)
    if (from.bits()[i] != 0 &&
        (isTyped ? variable.dataBytes[i] != 0 : from.origin(i) >= firstPrivate))
      return item.worker->reportUninitialised(item, site, from.origin(i), Sink::Output);
}

[[gnu::always_inline]] inline const uint8_t* shadowToRead(Item& item, ShadowPlace place,
                                                          uint16_t size) {
  uint8_t* scratch = item.worker->scratch;
  // Only a whole struct is larger, and its shadow is not read.
  if (place.isClean(size) || size >= sizeof Worker::scratch) return zeros;
  place.read(scratch, size);
  return scratch;
}

/// An atomic access that writes.
Places update(Item& item, Object* object, std::byte* address, Access access) {
  Worker& worker = *item.worker;
  object = admit(item, object, address, access.size, access);
  if (!object) return {std::memset(worker.scratch, 0, access.size), zeros};
  if (SharedObject* shared = tracked(*object))
    trackWrite(item, *shared, address, access.size, access, nullptr);
  if (!isPrivate(*object)) release(item, static_cast<SharedObject&>(*object), address, access);

  const ShadowPlace shadow(*object, address);
  if (shadow.isClean(access.size)) return {address, zeros};
  if (access.traits & checked::Reads) {
    if (!isGlobal(*object)) return {address, shadowToRead(item, shadow, access.size)};
    worker.reportUninitialised(item, access.site, object->variable->origin, Sink::Output);
  }
  shadow.clear(access.size);
  return {address, zeros};
}

} // namespace

Places load(Item& item, Object* object, std::byte* address, Access access) {
  object = admit(item, object, address, access.size, access);
  if (!object) return {zeros, zeros};
  if (SharedObject* shared = tracked(*object))
    trackRead(item, *shared, address, access.size, access);
  return {address, shadowToRead(item, {*object, address}, access.size)};
}

void store(Item& item, Object* object, std::byte* address, Access access, const uint8_t* value,
           uint8_t origin) {
  object = admit(item, object, address, access.size, access);
  if (!object) return;
  const ShadowPlace shadow(*object, address);
  if (origin != 0 && shadow.hasOrigins()) [[unlikely]] {
    shadow.write(value + access.size, origin, access.size);
  } else {
    if (origin != 0) item.worker->reportUninitialised(item, access.site, origin, Sink::Output);
    shadow.clear(access.size);
  }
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
  if (polls) acquire(item, static_cast<SharedObject&>(*object), address, access);
  return places;
}

void fill(Item& item, Object* object, std::byte* address, Access access, uint8_t byte,
          uint64_t size) {
  object = admit(item, object, address, size, access);
  if (!object) return;
  ShadowPlace(*object, address).clear(size);
  std::memset(address, byte, size);
  if (SharedObject* shared = tracked(*object))
    trackWrite(item, *shared, address, size, access, nullptr);
}

void copy(Item& item, Object* target, std::byte* to, Access writing, Object* source,
          std::byte* from, Access reading, uint64_t size) {
  source = admit(item, source, from, size, reading);
  if (!source) return fill(item, target, to, writing, 0, size);
  target = admit(item, target, to, size, writing);
  if (!target || to == from) return;
  if (SharedObject* shared = tracked(*source)) trackRead(item, *shared, from, size, reading);

  const ShadowPlace toShadow(*target, to), fromShadow(*source, from);
  if (source->shadow && isGlobal(*target))
    checkCopied(item, writing.site, toShadow, fromShadow, size);
  toShadow.copy(fromShadow, size);
  if (SharedObject* shared = tracked(*target))
    trackWrite(item, *shared, to, size, writing, from);
  else
    std::memmove(to, from, size);
}

} // namespace cruller::check::hooks
