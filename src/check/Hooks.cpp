// What checked code calls. Each hook takes the work-item first.
#include "check/Launch.h"

#include "cruller/ImageDescriptor.h"

#include <cstring>

namespace cruller::check {
namespace {

using checked::Access;
using checked::Object;
using checked::Space;

/// A work-item that polls lets the others run after this many reads.
constexpr uint32_t pollsPerTurn = 256;

/// What a suppressed read finds, and the shadow of what is initialised. Never written.
alignas(abi::memoryAlignment) constinit uint8_t zeros[UINT16_MAX];

struct Places {
  const void* data;
  const uint8_t* shadow;
};

/// The sizes of scalars need no call to the C library.
template <class Operation>
[[gnu::always_inline]] inline auto withSize(uint64_t size, Operation operation) {
  if (size == 4) return operation(4);
  if (size == 8) return operation(8);
  if (size == 1) return operation(1);
  return operation(size);
}

[[gnu::always_inline]] inline void copyBytes(void* to, const void* from, uint64_t size) {
  withSize(size, [&](uint64_t known) { std::memcpy(to, from, known); });
}

[[gnu::always_inline]] inline bool isClean(const uint8_t* shadow, uint16_t size) {
  return withSize(size, [&](uint64_t known) { return std::memcmp(shadow, zeros, known) == 0; });
}

uint8_t firstOrigin(const uint8_t* shadow, uint64_t size) {
  const uint8_t* found = std::find_if(shadow, shadow + size, std::identity());
  return found == shadow + size ? 0 : *found;
}

bool isPrivate(const Object& object) { return object.variable->space == Space::Private; }
bool isBuffer(const Object& object) {
  return object.variable->space == Space::Global || object.variable->space == Space::Constant;
}

bool holds(const Object& object, const std::byte* address, uint64_t size) {
  return size <= object.size && static_cast<uint64_t>(address - object.base) <= object.size - size;
}

/// For a pointer whose object has been lost on its way.
[[gnu::cold, gnu::noinline]] Object* findObject(Item& item, const std::byte* address,
                                                uint64_t size) {
  for (Object& object : std::span(item.privates, item.privateCount))
    if (holds(object, address, size)) return &object;
  Object* found = nullptr;
  for (SharedObject& object : item.worker->objects)
    if (object.base && holds(object, address, size) &&
        (!found || (object.mayRead && object.mayWrite)))
      found = &object;
  return found;
}

[[gnu::cold, gnu::noinline]] std::nullptr_t suppress(Item& item, Fault fault, const Object* object,
                                                     uint64_t offset, uint64_t size,
                                                     Access access) {
  item.worker->reportAccess(fault, {item, object, offset, size, access});
  return nullptr;
}

/// The object, or null if the access is faulty and must be suppressed.
[[gnu::always_inline]] inline Object* admit(Item& item, Object* object, const std::byte* address,
                                            uint64_t size, Access access) {
  if (!object) [[unlikely]]
    object = findObject(item, address, size);
  const uint64_t offset = address - (object ? object->base : nullptr);
  auto refuse = [&](Fault fault) { return suppress(item, fault, object, offset, size, access); };
  if (!object || !holds(*object, address, size)) return refuse(Fault::OutOfBounds);
  if (offset & ((uint64_t{1} << access.alignmentLog) - 1)) return refuse(Fault::Misaligned);
  if (isPrivate(*object)) return object;

  auto& shared = static_cast<SharedObject&>(*object);
  if (access.traits & checked::Writes) {
    if (!shared.mayWrite) return refuse(Fault::ReadOnly);
    shared.written.include({offset, offset + size});
  }
  if (access.traits & checked::Reads) {
    if (!shared.mayRead && !(access.traits & checked::Partial)) return refuse(Fault::WriteOnly);
    shared.read.include({offset, offset + size});
  }
  return object;
}

/// Whether atomics and fences may have put the other access first. Which release an acquire has
/// seen is not followed, so this errs towards silence.
[[gnu::cold]] bool maySynchronise(const Item& item, Stamp other) {
  Worker& worker = *item.worker;
  if (!worker.hasAcquired) return false;
  if (worker.items.contains(other)) return worker.hasReleasedWithin;
  return worker.launch.hasReleased(other.item / worker.launch.groupSize);
}

/// Reports a conflict, unless it is harmless. Returns whether it did.
[[gnu::cold, gnu::noinline]] bool confirmRace(Item& item, const Attempt& attempt, Stamp other,
                                              bool otherWrites, const void* value) {
  const std::byte* address = attempt.object->base + attempt.offset;
  if (otherWrites && value && !other.isAtomic && std::memcmp(address, value, attempt.size) == 0)
    return false;
  if (maySynchronise(item, other)) return false;
  item.worker->reportRace(attempt, other, otherWrites);
  return true;
}

/// Compares an access with the history of its words, and enters it there. A plain write is made
/// here too, before its stamp can be seen: then another that writes the same `value` can tell, and
/// two such writes are no race.
template <bool Writes>
[[gnu::always_inline]] inline void track(Item& item, SharedObject& object, std::byte* address,
                                         uint64_t size, Access access,
                                         const void* value = nullptr) {
  Worker& worker = *item.worker;
  const History history = object.history;
  const ItemRange group = worker.items;
  const uint64_t offset = address - object.base, begin = object.skew + offset, end = begin + size;
  Stamp now{item.number, 0, (access.traits & checked::Atomic) != 0, worker.epochs[object.isLocal],
            std::min(access.site, Stamp::unknownSite)};
  bool hasRaced = false;
  auto compare = [&](Stamp other, bool otherWrites) __attribute__((always_inline)) {
    if (group.race(other, now) && !hasRaced) [[unlikely]]
      hasRaced =
          confirmRace(item, {item, &object, offset, size, access}, other, otherWrites, value);
  };
  auto forEachWord = [&](auto visit) __attribute__((always_inline)) {
    if (size == 4 && begin % 4 == 0) [[likely]] {
      now.bytes = 0xf;
      return visit(begin / 4);
    }
    for (uint64_t word = begin / 4; word * 4 < end; ++word) {
      const uint64_t first = std::max(begin, word * 4), last = std::min(end, word * 4 + 4);
      now.bytes = ((1U << (last - first)) - 1) << first % 4;
      visit(word);
    }
  };
  // A work-item often goes through a word byte by byte.
  auto joined = [&](Stamp old) {
    Stamp stamp = now;
    if (old.item == now.item && old.epoch == now.epoch && old.isAtomic == now.isAtomic)
      stamp.bytes |= old.bytes;
    return stamp;
  };

  if constexpr (Writes) {
    forEachWord([&](uint64_t word) __attribute__((always_inline)) {
      compare(history.writes[word].get(), true);
      if (history.reads) compare(history.reads[word].get(), false);
      if (history.foreignReads) compare(history.foreignReads[word].get(), false);
    });
    if (value) copyBytes(address, value, size);
    forEachWord([&](uint64_t word) __attribute__((always_inline)) {
      const Stamp old = history.writes[word].get();
      if (!(old.isAtomic && now.isAtomic && group.areUnordered(old, now)))
        history.writes[word].set(joined(old));
    });
  } else {
    forEachWord([&](uint64_t word) __attribute__((always_inline)) {
      compare(history.writes[word].get(), true);
      if (!history.reads) return;
      const Stamp old = history.reads[word].get();
      if (!group.areUnordered(old, now))
        history.reads[word].set(joined(old));
      else if (!group.contains(old) && history.foreignReads[word].get().bytes == 0)
        history.foreignReads[word].set(now);
    });
  }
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
  if (!isBuffer(object) || isClean(shadow, size) || size > sizeof item.worker->scratch)
    return shadow;
  adoptShadow(item.worker->scratch, shadow, size, object);
  return item.worker->scratch;
}

[[gnu::noinline]] void trackRead(Item& item, SharedObject& object, std::byte* address,
                                 uint64_t size, Access access) {
  track<false>(item, object, address, size, access);
}

[[gnu::noinline]] void trackWrite(Item& item, SharedObject& object, std::byte* address,
                                  uint64_t size, Access access, const void* value) {
  track<true>(item, object, address, size, access, value);
}

Places load(Item& item, Object* object, std::byte* address, Access access) {
  object = admit(item, object, address, access.size, access);
  if (!object) return {zeros, zeros};
  if (SharedObject* shared = tracked(*object); shared && !(access.traits & checked::Partial))
    trackRead(item, *shared, address, access.size, access);
  return {address, shadowToRead(item, *object, address, access.size)};
}

/// `value` is followed by its shadow.
void store(Item& item, Object* object, std::byte* address, Access access, const uint8_t* value) {
  object = admit(item, object, address, access.size, access);
  if (!object) return;
  const uint8_t* shadow = value + access.size;
  if (object->variable->space != Space::Local && !isPrivate(*object) &&
      !(access.traits & checked::Partial) && !isClean(shadow, access.size)) {
    item.worker->reportUninitialised(item, access.site, firstOrigin(shadow, access.size),
                                     checked::Sink::Output);
    shadow = zeros;
  }
  if (uint8_t* to = shadowOf(*object, address)) copyBytes(to, shadow, access.size);
  if (SharedObject* shared = tracked(*object))
    trackWrite(item, *shared, address, access.size, access, value);
  else
    copyBytes(address, value, access.size);
}

void fence(Item& item) { item.hasFenced = item.worker->hasFenced = true; }

/// Also for volatile reads. The kernel makes the access itself.
Places atomic(Item& item, Object* object, std::byte* address, Access access) {
  Worker& worker = *item.worker;
  if (object && isPrivate(*object)) return load(item, object, address, access);
  if (access.traits & checked::Polls) {
    worker.hasAcquired = true;
    if (++item.polls % pollsPerTurn == 0) worker.wait(item, Worker::Wait::Poll);
  }
  if (!(access.traits & checked::Writes)) return load(item, object, address, access);

  object = admit(item, object, address, access.size, access);
  if (!object) return {std::memset(worker.scratch, 0, access.size), zeros};
  if (SharedObject* shared = tracked(*object))
    trackWrite(item, *shared, address, access.size, access, nullptr);
  if (access.traits & checked::Ordered) fence(item);
  worker.hasReleasedWithin |= item.hasFenced;
  if (worker.hasFenced)
    worker.launch.hasReleased(item.number / worker.launch.groupSize)
        .store(true, std::memory_order_release);

  uint8_t* shadow = shadowOf(*object, address);
  if (!shadow || isClean(shadow, access.size)) return {address, zeros};
  if (access.traits & checked::Reads) {
    if (!isBuffer(*object)) return {address, shadow};
    worker.reportUninitialised(item, access.site, object->variable->origin, checked::Sink::Output);
  }
  std::memset(shadow, 0, access.size);
  return {address, zeros};
}

/// Only a private variable's shadow tells data from padding, so others pass through in silence.
void checkOutput(Item& item, uint32_t site, const uint8_t* shadow, uint64_t size) {
  const checked::Kernel& kernel = item.worker->launch.kernel;
  if (kernel.sharedCount == kernel.variableCount) return;
  const uint64_t firstPrivate = kernel.variables[kernel.sharedCount].origin;
  const uint8_t* found =
      std::find_if(shadow, shadow + size, [&](uint8_t origin) { return origin >= firstPrivate; });
  if (found != shadow + size)
    item.worker->reportUninitialised(item, site, *found, checked::Sink::Output);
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
  if (fromShadow && isBuffer(*target) && !isBuffer(*source))
    checkOutput(item, site, fromShadow, size);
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

/// Whether the access may be made.
uint32_t image(Item& item, Object* object, Access access, uint64_t sampler, int32_t x, int32_t y,
               int32_t z) {
  // Of OpenCL C's CLK_* flags: normalised coordinates, any addressing mode, and linear filtering.
  constexpr uint64_t reachesBeyond = 0x1 | 0xe | 0x20;
  if (!object) return 1;
  auto& shared = static_cast<SharedObject&>(*object);
  (access.traits & checked::Writes ? shared.written : shared.read) = {0, object->size};
  if (sampler & reachesBeyond) return 1;
  const auto& image = *reinterpret_cast<const abi::Image*>(object->base);
  auto within = [](int32_t at, int32_t size) { return at >= 0 && at < size; };
  if (within(x, image.width) && within(y, image.height) && within(z, image.depth)) return 1;
  item.worker->reportImage({item, object, 0, 0, access}, {x, y, z},
                           {image.width, image.height, image.depth});
  return 0;
}

void remember(Item& item, Object* object, const void* pointer) {
  auto [known, isNew] = item.worker->pointers.try_emplace(pointer, object);
  if (known->second != object) known->second = nullptr;
}

Object* recall(Item& item, const void* pointer) {
  auto known = item.worker->pointers.find(pointer);
  return known == item.worker->pointers.end() ? nullptr : known->second;
}

void uninitialised(Item& item, uint32_t site, uint64_t shadow, checked::Sink sink) {
  const auto bytes = std::bit_cast<std::array<uint8_t, 8>>(shadow);
  item.worker->reportUninitialised(item, site, firstOrigin(bytes.data(), bytes.size()), sink);
}

void dividedByZero(Item& item, uint32_t site) { item.worker->reportDivision(item, site); }

void barrier(Item& item, uint32_t site, uint32_t fences) {
  item.worker->arrive(item, site, fences);
  item.worker->wait(item, Worker::Wait::Barrier);
}

void asyncCopy(Item& item, uint32_t site, uint64_t arguments) {
  item.copies = (item.copies + arguments + site + 1) * 0x9e3779b97f4a7c15;
  item.copySite = site;
}

} // namespace

void* findHook(std::string_view name) {
  if (!name.starts_with(checked::hookPrefix)) return nullptr;
  name.remove_prefix(std::size(checked::hookPrefix) - 1);
#define HOOK(function)                                                                             \
  {                                                                                                \
    #function, reinterpret_cast<void*>(function)                                                   \
  }
  const std::pair<std::string_view, void*> hooks[] = {
      HOOK(asyncCopy), HOOK(atomic), HOOK(barrier),      HOOK(copy), HOOK(dividedByZero),
      HOOK(fence),     HOOK(fill),   HOOK(image),        HOOK(load), HOOK(recall),
      HOOK(remember),  HOOK(store),  HOOK(uninitialised)};
#undef HOOK
  for (auto [known, address] : hooks)
    if (known == name) return address;
  return nullptr;
}

} // namespace cruller::check
