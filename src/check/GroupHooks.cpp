// What orders the work-items of a group: barriers, sub-group functions, fences and async copies.
#include "check/Bounds.h"
#include "check/Hooks.h"

#include <bit>

namespace cruller::check::hooks {

void barrier(Item& item, uint32_t site, uint32_t fences) {
  item.worker->arrive(item, site, fences);
  item.worker->wait(item, Worker::Wait::Barrier);
  item.acquired = item.polled = item.worker->polled;
}

void meet(Item& item, uint32_t site, abi::Meeting* meeting, uint32_t members, uint32_t fences) {
  item.meeting = meeting;
  item.worker->wait(item, Worker::Wait::Meeting);
  if (const uint32_t absent = members & ~item.met) item.worker->reportAbsence(item, site, absent);
  item.worker->passSubGroupBarrier(item, fences);
  item.acquired = item.polled = item.worker->polled;
}

void fence(Item& item) {
  item.hasFenced = item.worker->hasFenced = true;
  item.acquired = item.polled;
}

/// No work-item may count on which part of a copy is its own to make, so all of it is made in the
/// name of an extra one.
uint64_t beginAsyncCopy(Item& item, uint32_t site, uint64_t hashOfArguments, uint64_t event) {
  item.copies = (item.copies + hashOfArguments + site + 1) * 0x9e3779b97f4a7c15;
  item.copySite = site;
  if (item.worker->launch.groupSize > 1) item.actingAs = item.worker->items.copier();
  if (event == 0 || event > mostEvents)
    event = std::min<uint64_t>(std::countr_one(item.openEvents) + 1, mostEvents);
  item.openEvents |= uint64_t{1} << (event - 1);
  item.worker->copySites[event - 1] = site;
  return event;
}

void endAsyncCopy(Item& item) { item.actingAs = item.number; }

void awaitAsyncCopies(Item& item, uint32_t site, uint32_t count, Object* object,
                      const uint64_t* events) {
  if (!admit(item, object, reinterpret_cast<const std::byte*>(events), count * sizeof *events,
             {site, 0, 0, checked::Reads})) {
    item.openEvents = 0;
    return;
  }
  for (const uint64_t event : std::span(events, count))
    if (event - 1 < mostEvents) item.openEvents &= ~(uint64_t{1} << (event - 1));
}

} // namespace cruller::check::hooks
