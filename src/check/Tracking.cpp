#include "check/Tracking.h"

#include "check/Bytes.h"

namespace cruller::check {
namespace {

using checked::Access;

/// A work-item that polls lets the others run after this many reads.
constexpr uint32_t pollsPerTurn = 256;

/// Whether atomics and fences may have put the other access first. Which release an acquire has
/// seen is not followed, so this errs towards silence.
[[gnu::cold]] bool maySynchronise(const Item& item, Stamp other) {
  Worker& worker = *item.worker;
  if (worker.items.contains(other)) return worker.hasAcquired && worker.hasReleasedWithin;
  return worker.hasAcquiredGlobally && other.epoch < worker.launch.releasedEpochs(other.item);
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
  auto compare = [&](Stamp other, bool otherWrites) __attribute__((always_inline)) {
    Stamp own = now;
    if (access.traits & checked::WithinGroup) own.isAtomic = order.group.contains(other);
    if (order.race(other, own) && !hasRaced) [[unlikely]]
      hasRaced =
          confirmRace(item, {item, &object, offset, size, access}, other, otherWrites, value);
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
      compare(history.writes[word].get(), true);
      if (history.reads) compare(history.reads[word].get(), false);
      if (history.foreignReads) compare(history.foreignReads[word].get(), false);
    });
    if (value) copyBytes(address, value, size);
    forEachWord([&](uint64_t word) __attribute__((always_inline)) {
      const Stamp old = history.writes[word].get();
      if (!(old.isAtomic && now.isAtomic && order.areUnordered(old, now)))
        history.writes[word].set(joined(old));
    });
  } else {
    forEachWord([&](uint64_t word) __attribute__((always_inline)) {
      compare(history.writes[word].get(), true);
      if (!history.reads) return;
      const Stamp old = history.reads[word].get();
      if (!order.areUnordered(old, now))
        history.reads[word].set(joined(old));
      else if (!order.group.contains(old) && history.foreignReads[word].get().bytes == 0)
        history.foreignReads[word].set(now);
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

void acquire(Item& item, const SharedObject& object) {
  Worker& worker = *item.worker;
  worker.hasAcquired = true;
  worker.hasAcquiredGlobally |= !object.isLocal;
  if (++item.polls % pollsPerTurn == 0) worker.wait(item, Worker::Wait::Poll);
}

void release(Item& item, const SharedObject& object) {
  Worker& worker = *item.worker;
  worker.hasReleasedWithin |= item.hasFenced;
  if (object.isLocal) return;
  // A barrier is a fence for what came before it.
  const uint32_t epoch =
      std::min(worker.epochs[0] + (worker.hasFenced ? worker.subEpochs : item.subEpochs)[0],
               Stamp::lastEpoch);
  const uint16_t covered = epoch + (worker.hasFenced || epoch == Stamp::lastEpoch);
  std::atomic<uint16_t>& released = worker.launch.releasedEpochs(item.number);
  if (released.load(std::memory_order_relaxed) < covered) released = covered;
}

} // namespace cruller::check
