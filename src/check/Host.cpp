#include "check/Host.h"

#include <cstring>
#include <deque>
#include <set>
#include <unordered_map>
#include <utility>

namespace cruller::check {
namespace {

/// A command is compared with so many that completed before it.
constexpr size_t window = 1024;
constexpr uint64_t never = UINT64_MAX;

/// A Touch, in terms of the store.
struct Use {
  uint64_t store;
  Extent extent;
  bool writes;
  std::string name;
};

struct OpenMapping {
  Use use;
  const void* pointer;
  uint64_t unmappedAt = never;
};

/// A command or a user event.
struct Node {
  /// Also the time at which it was made.
  uint64_t number = 0;
  const void* queue = nullptr;
  std::string name;
  bool isKernel = false;
  /// It follows all earlier commands of its queue.
  bool followsAll = false;
  std::vector<uint64_t> predecessors;
  /// It comes after all that the application had seen complete by this time.
  uint64_t hostTime = 0;
  uint64_t seenAt = never;
  std::vector<Use> uses;
  /// As they were when a kernel was enqueued.
  std::vector<OpenMapping> mappings;
};

struct QueueOrder {
  uint64_t barrier = 0;
  /// Those that no later command of the queue is known to follow.
  std::vector<uint64_t> loose;
};

struct State {
  std::mutex mutex;
  uint64_t time = 0;
  std::unordered_map<const void*, View> views;
  std::unordered_map<const void*, QueueOrder> queues;
  std::unordered_map<const void*, uint64_t> events;
  std::unordered_map<uint64_t, Node> nodes;
  /// The completed ones among them, oldest first.
  std::deque<const Node*> recent;

  Node* find(uint64_t number) {
    auto found = nodes.find(number);
    return found == nodes.end() ? nullptr : &found->second;
  }

  /// Goes back from a node for as long as `enter` returns true.
  template <class Enter>
  void walk(uint64_t number, Enter enter) {
    for (std::vector<uint64_t> open{number}; !open.empty();) {
      number = open.back();
      open.pop_back();
      if (Node* node = find(number); node && enter(*node))
        open.insert(open.end(), node->predecessors.begin(), node->predecessors.end());
    }
  }

  void see(uint64_t number) {
    walk(number, [&](Node& node) {
      if (node.seenAt != never) return false;
      node.seenAt = ++time;
      return true;
    });
  }
};

/// Holds the lock for as long as it lives.
class Locked {
public:
  State* operator->() const { return &state(); }

private:
  /// Never destroyed: commands may complete while the process exits.
  static State& state() {
    static State& instance = *new State;
    return instance;
  }
  std::scoped_lock<std::mutex> lock_{state().mutex};
};

Extent within(const View& view, Extent extent) {
  return {view.offset + extent.begin, view.offset + extent.end};
}

bool conflict(const Use& a, const Use& b) {
  return a.store == b.store && (a.writes || b.writes) && a.extent.overlaps(b.extent);
}

std::string describe(const Node& node, const Use& use) {
  return fmt::format("{} {} bytes {} to {} of {}", node.name, use.writes ? "writes" : "reads",
                     use.extent.begin, use.extent.end - 1,
                     use.name.empty() ? "a buffer" : '`' + use.name + '`');
}

void initialise(Store& store, Extent extent) {
  if (store.isInitialised) return;
  std::memset(&store.shadow[extent.begin], 0, extent.end - extent.begin);
  store.isInitialised = extent.end - extent.begin == store.size;
}

void findMappedUses(const Node& node, std::vector<Finding>& findings) {
  for (const Use& use : node.uses)
    for (const auto& [mapping, pointer, unmappedAt] : node.mappings)
      // A user event may have held the kernel back until then.
      if (conflict(use, mapping) && unmappedAt > node.hostTime)
        findings.push_back({.kind = "mapped-buffer",
                            .kernel = node.name,
                            .what = {fmt::format("{}, which is mapped for {}", describe(node, use),
                                                 mapping.writes ? "writing" : "reading")},
                            .object = use.name,
                            .site = use.name});
}

void findUnordered(const Locked& state, const Node& node, std::vector<Finding>& findings) {
  std::set<uint64_t> ancestors;
  for (const Node* earlier : state->recent) {
    const Node& other = *earlier;
    if (other.seenAt <= node.hostTime ||
        (node.followsAll && other.queue == node.queue && other.number < node.number))
      continue;
    for (const Use& use : node.uses)
      for (const Use& otherUse : other.uses) {
        if (!conflict(use, otherUse)) continue;
        if (ancestors.empty())
          state->walk(node.number,
                      [&](Node& each) { return ancestors.insert(each.number).second; });
        if (ancestors.contains(other.number)) continue;
        findings.push_back(
            {.kind = "unordered-commands",
             .what = {fmt::format("{}, and {}, with no ordering between them",
                                  describe(other, otherUse), describe(node, use))},
             .object = use.name.empty() ? otherUse.name : use.name,
             .site = std::min(node.name, other.name) + ' ' + std::max(node.name, other.name)});
      }
  }
}

} // namespace

void destroyed(const void* object) {
  Locked state;
  state->views.erase(object);
  state->queues.erase(object);
}

void storeCreated(const void* memory, uint64_t size, cl_mem_flags flags) {
  auto store = std::make_shared<Store>();
  store->size = size;
  if (!(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR))) {
    store->shadow = std::make_unique_for_overwrite<uint8_t[]>(size);
    std::memset(store->shadow.get(), UINT8_MAX, size);
    store->isInitialised = false;
  }
  Locked state;
  store->number = ++state->time;
  state->views[memory] = {std::move(store), 0, flags};
}

void viewCreated(const void* memory, const void* parent, uint64_t offset, cl_mem_flags flags) {
  Locked state;
  state->views[memory] = {state->views.at(parent).store, offset, flags};
}

View viewOf(const void* memory) { return Locked()->views.at(memory); }

void mapped(const void* memory, const void* pointer, Store::Mapping mapping) {
  Locked state;
  const View& view = state->views.at(memory);
  mapping.extent = within(view, mapping.extent);
  view.store->mappings.emplace(pointer, mapping);
  if (mapping.writes) initialise(*view.store, mapping.extent);
}

void unmapped(const void* memory, const void* pointer) {
  Locked state;
  auto& mappings = state->views.at(memory).store->mappings;
  mappings.erase(mappings.lower_bound(pointer));
  if (mappings.contains(pointer)) return;
  for (auto& [number, node] : state->nodes)
    for (OpenMapping& mapping : node.mappings)
      if (mapping.pointer == pointer)
        mapping.unmappedAt = std::min(mapping.unmappedAt, ++state->time);
}

void written(const Touch& to, const Touch* from) {
  Locked state;
  const View& target = state->views.at(to.memory);
  const Extent extent = within(target, to.extent);
  const View* source = from ? &state->views.at(from->memory) : nullptr;
  if (!source || source->store->isInitialised || target.store->isInitialised)
    return initialise(*target.store, extent);
  std::memmove(&target.store->shadow[extent.begin],
               &source->store->shadow[within(*source, from->extent).begin],
               extent.end - extent.begin);
}

void submitted(const Submission& submission) {
  Locked state;
  const uint64_t number = ++state->time;
  Node node{.number = number,
            .queue = submission.queue,
            .name = submission.name,
            .isKernel = submission.isKernel,
            .followsAll = submission.followsAll,
            .hostTime = number};
  QueueOrder& order = state->queues[submission.queue];
  if (submission.followsAll) node.predecessors = std::exchange(order.loose, {});
  node.predecessors.push_back(order.barrier);
  for (const void* event : submission.waitList) node.predecessors.push_back(state->events[event]);
  if (order.loose.size() % window == 0)
    std::erase_if(order.loose, [&](uint64_t earlier) { return !state->find(earlier); });
  order.loose.push_back(number);
  if (submission.precedesAll) order.barrier = number;

  if (submission.isKernel)
    for (const void* memory : submission.memories) {
      const Store& store = *state->views.at(memory).store;
      for (const auto& [pointer, mapping] : store.mappings)
        node.mappings.push_back({{store.number, mapping.extent, mapping.writes}, pointer});
    }
  state->events[submission.event] = number;
  state->nodes[number] = std::move(node);
}

void touched(const void* event, const Touch& touch) {
  if (touch.extent.begin >= touch.extent.end) return;
  Locked state;
  const View& view = state->views.at(touch.memory);
  if (Node* node = state->find(state->events[event]))
    node->uses.push_back(
        {view.store->number, within(view, touch.extent), touch.writes, touch.name});
}

void completed(const void* event) {
  std::vector<Finding> findings;
  {
    Locked state;
    Node* node = state->find(state->events[event]);
    if (!node) return;
    if (!node->queue) node->hostTime = ++state->time;
    for (uint64_t predecessor : node->predecessors)
      if (const Node* earlier = state->find(predecessor))
        node->hostTime = std::max(node->hostTime, earlier->hostTime);
    findMappedUses(*node, findings);
    findUnordered(state, *node, findings);
    state->recent.push_back(node);
    if (state->recent.size() > window) {
      state->nodes.erase(uint64_t{state->recent.front()->number});
      state->recent.pop_front();
    }
  }
  for (Finding& finding : findings) report(std::move(finding));
}

void userEventCreated(const void* event) {
  Locked state;
  const uint64_t number = state->events[event] = ++state->time;
  state->nodes[number] = {.number = number};
}

void observed(const void* event) {
  Locked state;
  state->see(state->events[event]);
}

void finished(const void* queue) {
  Locked state;
  for (const Node* node : state->recent)
    if (node->queue == queue && node->seenAt == never) state->see(node->number);
}

} // namespace cruller::check
