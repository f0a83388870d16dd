#include "check/Launch.h"

#include "support/Arithmetic.h"

#include <cstring>
#include <utility>

namespace cruller::check {
namespace {

using checked::Space;

constexpr uint32_t localFence = 1, globalFence = 2;
constexpr uint64_t mostReleaseFlags = 1 << 16;

} // namespace

Launch::Launch(const checked::Kernel& kernel, std::string name, const abi::Launch& record,
               std::span<const uint32_t> offsets)
    : kernel(kernel), name(std::move(name)), record(record), groupSize(volume(record.localSize)),
      objects_(kernel.sharedCount),
      released_(std::min<uint64_t>(volume(record.groupCount), mostReleaseFlags)) {
  for (size_t index = 0; index < objects_.size(); ++index) {
    const checked::Variable& variable = kernel.variables[index];
    SharedObject& object = objects_[index];
    object.variable = &variable;
    object.base = variable.address;
    object.size = variable.space == Space::Driver ? INT64_MAX : variable.size;
    object.mayWrite = variable.space != Space::Constant;
    object.isLocal = variable.space == Space::Local;
    if (index < offsets.size() && variable.space != Space::Driver) {
      abi::MemoryArgument argument;
      std::memcpy(&argument, record.arguments + offsets[index], sizeof argument);
      bindArgument(index, argument);
    }
  }
  addHistories();
}

void Launch::bindArgument(size_t index, abi::MemoryArgument argument) {
  SharedObject& object = objects_[index];
  const View& view = bindings_.arguments[index].view;
  if (object.isLocal) object.size = argument.size;
  if (!view.store) return;
  object.base = reinterpret_cast<std::byte*>(argument.address);
  object.size = argument.size;
  object.skew = view.offset;
  object.mayRead = !(view.flags & CL_MEM_WRITE_ONLY);
  object.mayWrite &= !(view.flags & CL_MEM_READ_ONLY);
  if (!view.store->isInitialised) object.shadow = &view.store->shadow[view.offset];
}

/// Arguments that are views of one store share a history, so that they can race with each other.
void Launch::addHistories() {
  struct Needs {
    Extent extent;
    bool isRead = false;
    bool isWritten = false;
    std::vector<SharedObject*> objects;
  };
  std::map<const void*, Needs> stores;
  for (size_t index = 0; index < objects_.size(); ++index) {
    SharedObject& object = objects_[index];
    const checked::Variable& variable = *object.variable;
    if (!object.base || (variable.space != Space::Global && variable.space != Space::Constant))
      continue;
    Needs& needs = stores[object.base - object.skew];
    needs.extent.include({object.skew, object.skew + object.size});
    needs.isRead |= variable.isRead && object.mayRead;
    needs.isWritten |= variable.isWritten && object.mayWrite;
    needs.objects.push_back(&object);
  }
  for (const auto& [start, needs] : stores) {
    if (!needs.isWritten) continue;
    const uint64_t words = divideUp(needs.extent.end - needs.extent.begin, History::wordSize);
    Cell* cells = cells_.emplace_back(makeCells(words * (needs.isRead ? 3 : 1))).get();
    for (SharedObject* object : needs.objects) {
      object->skew -= needs.extent.begin;
      object->history =
          needs.isRead ? History{cells, cells + words, cells + 2 * words} : History{cells};
    }
  }
}

Worker::Worker(Launch& launch) : launch(launch), objects(launch.objects_) {
  uint64_t size = 0;
  for (SharedObject& object : objects)
    if (object.isLocal) {
      // With a gap, so that the end of one is not the start of the next.
      object.skew = size;
      size += alignUp(object.size + 1, abi::memoryAlignment);
    }
  localMemory_.resize(size + abi::memoryAlignment);
  localShadow_.resize(size);
  const uint64_t words = size / History::wordSize;
  localCells_ = makeCells(2 * words);
  std::byte* start = localMemory_.data();
  start += -reinterpret_cast<uintptr_t>(start) % abi::memoryAlignment;
  for (SharedObject& object : objects)
    if (object.isLocal) {
      object.base = start + object.skew;
      object.shadow = &localShadow_[object.skew];
      object.history = {localCells_.get(), localCells_.get() + words};
    }
  for (SharedObject& object : objects) addresses_.push_back(&object);
  items_.reserve(launch.groupSize);
}

Worker::~Worker() {
  for (const auto& [site, tally] : tallies_) countAgain(tally.name, tally.more);
  for (size_t index = 0; auto& argument : launch.bindings_.arguments) {
    argument.read.include(objects[index].read);
    argument.written.include(objects[index++].written);
  }
}

void Worker::forgetLocalAccesses() {
  std::memset(static_cast<void*>(localCells_.get()), 0,
              2 * localShadow_.size() / History::wordSize * sizeof(Cell));
  epochs[1] = 0;
}

std::span<Item> Worker::beginGroup(uint64_t group) {
  const abi::Launch& record = launch.record;
  items = {static_cast<uint32_t>(group * launch.groupSize),
           static_cast<uint32_t>(launch.groupSize)};
  epochs[0] = fences_ = 0;
  hasFenced = hasAcquired = hasReleasedWithin = hasDiverged_ = false;
  first_ = {};
  if (!pointers.empty()) pointers.clear();
  forgetLocalAccesses();
  for (SharedObject& object : objects)
    if (object.isLocal)
      std::memset(object.shadow, static_cast<int>(object.variable->origin), object.size);

  Item item{};
  item.launch = &record;
  item.objects = addresses_.data();
  item.worker = this;
  uint64_t origin[3];
  for (unsigned d = 0; d < 3; ++d) {
    item.groupId[d] = group % record.groupCount[d];
    group /= record.groupCount[d];
    const uint64_t start = item.groupId[d] * record.localSize[d];
    item.localSize[d] = std::min(record.localSize[d], record.globalSize[d] - start);
    origin[d] = record.globalOffset[d] + start;
  }
  items_.clear();
  for (uint64_t z = 0; z < item.localSize[2]; ++z)
    for (uint64_t y = 0; y < item.localSize[1]; ++y)
      for (uint64_t x = 0; x < item.localSize[0]; ++x) {
        Item& added = items_.emplace_back(item);
        added.number = items.first + (z * record.localSize[1] + y) * record.localSize[0] + x;
        for (unsigned d = 0; uint64_t id : {x, y, z}) {
          added.localId[d] = id;
          added.globalId[d] = origin[d] + id;
          ++d;
        }
      }
  return items_;
}

void Worker::arrive(Item& item, uint32_t site, uint32_t fences) {
  const Arrival arrival{&item, site, std::exchange(item.copies, 0)};
  fences_ |= fences;
  if (!first_.item)
    first_ = arrival;
  else if ((site != first_.site || arrival.copies != first_.copies) &&
           !std::exchange(hasDiverged_, true))
    reportDivergence(first_, arrival);
}

void Worker::passBarrier() {
  if (fences_ & globalFence) {
    epochs[0] = std::min(epochs[0] + 1, Stamp::lastEpoch);
    hasFenced = true;
  }
  if (fences_ & localFence && ++epochs[1] == Stamp::lastEpoch) forgetLocalAccesses();
  fences_ = 0;
  first_ = {};
}

} // namespace cruller::check
