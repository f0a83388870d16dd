#include "check/Launch.h"

#include "support/Arithmetic.h"

#include <cstring>
#include <utility>

namespace cruller::check {
namespace {

using checked::Space;

constexpr uint32_t localFence = 1, globalFence = 2;
constexpr uint64_t mostReleaseCounts = 1 << 16;
/// A history that is spread takes 24 bytes for each of a buffer, so only small ones get it.
constexpr uint64_t largestSpreadBuffer = 1 << 20;

} // namespace

Launch::Launch(const checked::Kernel& kernel, std::string name, const abi::Launch& record,
               std::span<const uint32_t> offsets)
    : kernel(kernel), name(std::move(name)), record(record), groupSize(volume(record.localSize)),
      objects_(kernel.sharedCount),
      released_(std::min<uint64_t>(volume(record.groupCount), mostReleaseCounts)) {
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
  noteLaunch();
}

void Launch::bindArgument(size_t index, abi::MemoryArgument argument) {
  SharedObject& object = objects_[index];
  const View& view = bindings_.arguments[index].view;
  if (object.isLocal) object.size = argument.size;
  if (!view.store) {
    if (!object.isLocal && argument.address != 0 && sharesMemory())
      placeInSharedMemory(object,
                          bindings_.findAllocation(reinterpret_cast<void*>(argument.address)));
    return;
  }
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
    unsigned spread = 0;
    std::vector<SharedObject*> objects;
  };
  std::map<const void*, Needs> stores;
  for (size_t index = 0; index < objects_.size(); ++index) {
    SharedObject& object = objects_[index];
    const checked::Variable& variable = *object.variable;
    if (!object.base || object.isUnbounded ||
        (variable.space != Space::Global && variable.space != Space::Constant))
      continue;
    Needs& needs = stores[object.base - object.skew];
    needs.extent.include({object.skew, object.skew + object.size});
    needs.isRead |= variable.isRead && object.mayRead;
    needs.isWritten |= variable.isWritten && object.mayWrite;
    needs.spread = std::max(needs.spread, History::spreadFor(variable.elementSize));
    needs.objects.push_back(&object);
  }
  for (const auto& [start, needs] : stores) {
    if (!needs.isWritten) continue;
    const uint64_t size = needs.extent.end - needs.extent.begin;
    const unsigned spread = size <= largestSpreadBuffer ? needs.spread : 0;
    const uint64_t words = divideUp(size << spread, History::wordSize);
    Cell* cells = cells_.emplace_back(makeCells(words * (needs.isRead ? 3 : 1))).get();
    for (SharedObject* object : needs.objects) {
      object->skew -= needs.extent.begin;
      object->history =
          needs.isRead ? History{cells, cells + words, cells + 2 * words} : History{cells};
      object->history.spread = spread;
    }
  }
}

Worker::Worker(Launch& launch) : launch(launch), objects(launch.objects_) {
  // With a gap, so that the end of one is not the start of the next.
  auto roomOf = [](const SharedObject& object) {
    return alignUp(object.size + 1, abi::memoryAlignment);
  };
  auto wordsOf = [](const SharedObject& object) {
    return divideUp(object.size << object.history.spread, History::wordSize);
  };
  uint64_t size = 0;
  for (SharedObject& object : objects)
    if (object.isLocal) {
      object.history.spread = History::spreadFor(object.variable->elementSize);
      size += roomOf(object);
      localCellCount_ += 2 * wordsOf(object);
    }
  localMemory_.resize(size + abi::memoryAlignment);
  localShadow_.resize(size);
  localCells_ = makeCells(localCellCount_);

  uint64_t offset = 0;
  Cell* cells = localCells_.get();
  std::byte* start = localMemory_.data();
  start += -reinterpret_cast<uintptr_t>(start) % abi::memoryAlignment;
  for (SharedObject& object : objects)
    if (object.isLocal) {
      object.base = start + offset;
      object.shadow = &localShadow_[offset];
      object.history.writes = cells;
      object.history.reads = cells + wordsOf(object);
      offset += roomOf(object);
      cells += 2 * wordsOf(object);
    }
  for (SharedObject& object : objects) addresses_.push_back(&object);
  items_.reserve(launch.groupSize);
}

Worker::~Worker() {
  reportOpenReservations();
  for (const auto& [site, tally] : tallies_) countAgain(tally.name, tally.more);
  for (size_t index = 0; auto& argument : launch.bindings_.arguments) {
    argument.read.include(objects[index].read);
    argument.written.include(objects[index++].written);
  }
}

void Worker::forgetLocalAccesses() {
  std::memset(static_cast<void*>(localCells_.get()), 0, localCellCount_ * sizeof(Cell));
  epochs[1] = 0;
}

std::span<Item> Worker::beginGroup(uint64_t group) {
  reportOpenReservations();
  const abi::Launch& record = launch.record;
  items = {static_cast<uint32_t>(group * launch.numbersPerGroup),
           static_cast<uint32_t>(launch.numbersPerGroup)};
  epochs[0] = subEpochs[0] = subEpochs[1] = fences_ = 0;
  polled = Reach::None;
  hasFenced = hasReleasedWithin = hasDiverged_ = false;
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
        added.actingAs = added.number;
        for (unsigned d = 0; uint64_t id : {x, y, z}) {
          added.localId[d] = id;
          added.globalId[d] = origin[d] + id;
          ++d;
        }
      }
  formSubGroups();
  return items_;
}

void Worker::formSubGroups() {
  for (std::span rest(items_); !rest.empty();) {
    const std::span subGroup =
        rest.first(std::min<size_t>(launch.kernel.subGroupSize, rest.size()));
    const uint32_t first = subGroup.front().number;
    for (uint32_t lane = 0; Item& item : subGroup) {
      item.lane = lane++;
      item.subGroup = {first, subGroup.back().number - first + 1};
    }
    rest = rest.subspan(subGroup.size());
  }
}

void Worker::arrive(Item& item, uint32_t site, uint32_t fences) {
  const Arrival arrival{&item, site, std::exchange(item.copies, 0)};
  fences_ |= fences;
  if (site == returned && item.owesWait) reportUnawaitedCopy(item);
  if (!first_.item)
    first_ = arrival;
  else if ((site != first_.site || arrival.copies != first_.copies) &&
           !std::exchange(hasDiverged_, true))
    reportDivergence(first_, arrival);
}

void Worker::endEpoch(bool ofLocalMemory) {
  const uint32_t passed = std::exchange(subEpochs[ofLocalMemory], 0);
  epochs[ofLocalMemory] = std::min(epochs[ofLocalMemory] + passed + 1, Stamp::lastEpoch);
  if (passed != 0)
    for (Item& item : items_) item.subEpochs[ofLocalMemory] = 0;
}

void Worker::passBarrier() {
  if (fences_ & globalFence) endEpoch(false);
  if (fences_ & localFence) endEpoch(true);
  if (epochs[1] == Stamp::lastEpoch) forgetLocalAccesses();
  fences_ = 0;
  first_ = {};
}

void Worker::passSubGroupBarrier(Item& item, uint32_t fences) {
  for (bool isLocal : {false, true}) {
    uint32_t& passed = item.subEpochs[isLocal];
    if (fences & (isLocal ? localFence : globalFence) && passed < Stamp::lastEpoch) ++passed;
    subEpochs[isLocal] = std::max(subEpochs[isLocal], passed);
  }
}

} // namespace cruller::check
