// What orders the work-items of a group: barriers, sub-group functions, fences and async copies.
#include "check/Hooks.h"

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
void beginAsyncCopy(Item& item, uint32_t site, uint64_t hashOfArguments) {
  item.copies = (item.copies + hashOfArguments + site + 1) * 0x9e3779b97f4a7c15;
  item.copySite = site;
  item.owesWait = true;
  if (item.worker->launch.groupSize > 1) item.actingAs = item.worker->items.copier();
}

void endAsyncCopy(Item& item) { item.actingAs = item.number; }

void awaitAsyncCopies(Item& item) { item.owesWait = false; }

} // namespace cruller::check::hooks
