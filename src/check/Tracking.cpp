#include "check/Tracking.h"

#include "check/Bytes.h"

namespace cruller::check {
namespace {

using checked::Access;

Reach reachOf(const SharedObject& object, Access access) {
  return object.isLocal || access.traits & checked::WithinGroup ? Reach::Group : Reach::Device;
}

/// Whether atomics and fences may have put the other access first.
[[gnu::cold]] bool maySynchronise(const Item& item, Stamp other) {
  Worker& worker = *item.worker;
  if (worker.items.contains(other)) return item.acquired != Reach::None && worker.hasReleasedWithin;
  return item.acquired == Reach::Device &&
         worker.launch.releases.mayCover(worker.polledPlaces,
                                         other.item / worker.launch.numbersPerGroup, other.epoch);
}

/// Reports a conflict, unless it is harmless. Returns whether it did.
[[gnu::cold, gnu::noinline]] bool confirmRace(Item& item, const Attempt& attempt, Stamp other,
                                              Deed deed, const void* value) {
  const std::byte* address = attempt.object->base + attempt.offset;
  if (deed == Deed::Write && value && !other.isAtomic &&
      std::memcmp(address, value, attempt.size) == 0)
    return false;
  if (maySynchronise(item, other)) return false;
  item.worker->reportRace(attempt, other, deed);
  return true;
}

template <bool Writes>
[[gnu::always_inline]] inline void track(Item& item, SharedObject& object, std::byte* address,
                                         uint64_t size, Access access,
                                         const void* value = nullptr) {
  Worker& worker = *item.worker;
  const History history = object.history;
  const Ordering order{worker.items, item.subGroup, worker.epochs[object.isLocal]};
  const uint64_t offset = address - object.base, begin = (object.skew + offset) << history.spread,
                 end = begin + (size << history.spread);
  Stamp now{item.actingAs, 0, (access.traits & checked::Atomic) != 0,
            std::min(order.groupEpoch + item.subEpochs[object.isLocal], Stamp::lastEpoch),
            std::min(access.site, Stamp::unknownSite)};
  bool hasRaced = false;
  auto compare = [&](Stamp other, Deed deed) __attribute__((always_inline)) {
    Stamp own = now;
    if (access.traits & checked::WithinGroup) own.isAtomic = order.group.contains(other);
    if (order.race(other, own) && !hasRaced) [[unlikely]]
      hasRaced = confirmRace(item, {item, &object, offset, size, access}, other, deed, value);
  };
  auto forEachWord = [&](auto visit) __attribute__((always_inline)) {
    if (end - begin == 4 && begin % 4 == 0) [[likely]] {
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
      const Stamp written = history.writes[word].get();
      compare(written, Deed::Write);
      if (!history.reads) return;
      compare(history.reads[word].get(), Deed::Read);
      compare(history.seconds[word].get(), written.isAtomic ? Deed::Either : Deed::Read);
    });
    if (value) copyBytes(address, value, size);
    forEachWord([&](uint64_t word) __attribute__((always_inline)) {
      const Stamp old = history.writes[word].get();
      if (now.isAtomic && old.isAtomic && order.areUnordered(old, now)) return;
      // The atomics of others race with the plain write that has set a counter, though not with
      // this.
      if (now.isAtomic && !old.isAtomic && old.bytes != 0) {
        if (old.item == now.item && old.epoch == now.epoch) return;
        if (history.seconds) history.seconds[word].set(old);
      }
      history.writes[word].set(joined(old));
    });
  } else {
    forEachWord([&](uint64_t word) __attribute__((always_inline)) {
      const Stamp written = history.writes[word].get();
      compare(written, Deed::Write);
      if (!history.reads) return;
      const Stamp first = history.reads[word].get();
      if (!order.areUnordered(first, now)) return history.reads[word].set(joined(first));
      // Whoever writes next, one of the two reads should be another's.
      const Stamp second = history.seconds[word].get();
      const bool areBothForeign = !order.group.contains(first) && !order.group.contains(second);
      if (written.isAtomic ? second.bytes == 0 : areBothForeign || !order.areUnordered(second, now))
        history.seconds[word].set(joined(second));
    });
  }
}

} // namespace

void trackRead(Item& item, SharedObject& object, std::byte* address, uint64_t size, Access access) {
  track<false>(item, object, address, size, access);
}

void trackWrite(Item& item, SharedObject& object, std::byte* address, uint64_t size, Access access,
                const void* value) {
  track<true>(item, object, address, size, access, value);
}

void acquire(Item& item, const SharedObject& object, const std::byte* address, Access access) {
  if (!object.isLocal) item.worker->polledPlaces |= Releases::placeOf(address);
  // What another of the group has heard of may be passed on by this read.
  Reach& polled = item.worker->polled;
  item.polled = polled = std::max(polled, reachOf(object, access));
  if (access.traits & checked::Acquires) item.acquired = item.polled;
}

void release(Item& item, const SharedObject& object, const std::byte* address, Access access) {
  Worker& worker = *item.worker;
  if (access.traits & checked::Releases) item.hasFenced = worker.hasFenced = true;
  worker.hasReleasedWithin |= item.hasFenced;
  if (reachOf(object, access) != Reach::Device) return;
  // A barrier is a fence for what came before it.
  const uint32_t epoch =
      std::min(worker.epochs[0] + (worker.hasFenced ? worker.subEpochs : item.subEpochs)[0],
               Stamp::lastEpoch);
  worker.launch.releases.record(worker.group, worker.polledPlaces, Releases::placeOf(address),
                                epoch + (worker.hasFenced || epoch == Stamp::lastEpoch));
}

} // namespace cruller::check
