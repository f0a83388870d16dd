#include "core/DefaultQueues.h"

#include "support/Fork.h"

namespace cruller::core::defaultQueues {
namespace {

using Key = std::pair<const Context*, const Device*>;

constinit std::mutex mutex;

/// Never destroyed: the application's static objects may release their queues late.
std::map<Key, Ref<Queue>>& all() {
  [[clang::no_destroy]] static std::map<Key, Ref<Queue>> queues;
  return queues;
}

Key keyOf(const Queue& queue) { return {&queue.context(), &queue.device()}; }

} // namespace

Ref<Queue> findOrAdopt(Queue& queue) {
  const ProcessLock lock(mutex);
  return all().try_emplace(keyOf(queue), queue).first->second;
}

void replace(Queue& queue) {
  const ProcessLock lock(mutex);
  all().insert_or_assign(keyOf(queue), queue);
}

void dropIfReleased(cl_command_queue handle) {
  // The context may go with the queue, and its callbacks must not run under the lock.
  Ref<Queue> dropped;
  const ProcessLock lock(mutex);
  auto found = std::ranges::find(all(), handle, [](auto& entry) { return entry.second->handle(); });
  if (found != all().end() && found->second->referenceCount() == 0)
    dropped = std::move(all().extract(found).mapped());
}

Found find(const Queue& sibling) {
  const ProcessLock lock(mutex);
  auto found = all().find(keyOf(sibling));
  if (found == all().end()) return {};
  return {found->second->handle(), found->second->forKernels()};
}

} // namespace cruller::core::defaultQueues
