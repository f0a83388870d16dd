#include "check/Worker.h"

#include "support/Arithmetic.h"

#include <cstring>
#include <utility>

namespace cruller::check {
namespace {

constexpr uint32_t localFence = 1, globalFence = 2;

constinit thread_local const Worker* currentWorker = nullptr;

} // namespace

abi::MemoryArgument capturedObject(uint64_t pointer) {
  const auto known = currentWorker->pointers.find(reinterpret_cast<const void*>(pointer));
  const checked::Object* object = known == currentWorker->pointers.end() ? nullptr : known->second;
  if (!object || !isGlobal(*object)) return {pointer, 0};
  return {reinterpret_cast<uint64_t>(object->base), object->size};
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
      localCellCount_ += History::cellsPerWord * wordsOf(object);
    }
  localMemory_.resize(size + abi::memoryAlignment);
  localShadow_.resize(2 * size);
  localCells_ = makeCells(localCellCount_);

  uint64_t offset = 0;
  Cell* cells = localCells_.get();
  std::byte* start = localMemory_.data();
  start += -reinterpret_cast<uintptr_t>(start) % abi::memoryAlignment;
  for (SharedObject& object : objects)
    if (object.isLocal) {
      object.base = start + offset;
      object.shadow = &localShadow_[2 * offset];
      object.history = History::within(cells, wordsOf(object), object.history.spread);
      offset += roomOf(object);
      cells += History::cellsPerWord * wordsOf(object);
    }
  for (SharedObject& object : objects) addresses_.push_back(object.isLost ? nullptr : &object);
  items_.reserve(launch.groupSize);
  currentWorker = this;
}

Worker::~Worker() {
  reportOpenReservations();
  for (const auto& [site, tally] : tallies_) countAgain(tally.name, tally.more);
  for (const SharedObject& object : objects)
    if (object.binding) {
      object.binding->read.include(object.read);
      object.binding->written.include(object.written);
    }
}

void Worker::forgetLocalAccesses() {
  std::memset(static_cast<void*>(localCells_.get()), 0, localCellCount_ * sizeof(Cell));
  epochs[1] = 0;
}

std::span<Item> Worker::beginGroup(uint64_t number) {
  reportOpenReservations();
  group = number;
  const abi::Launch& record = launch.record;
  items = {static_cast<uint32_t>(group * launch.numbersPerGroup),
           static_cast<uint32_t>(launch.numbersPerGroup)};
  epochs[0] = subEpochs[0] = subEpochs[1] = fences_ = 0;
  polled = Reach::None;
  polledPlaces = 0;
  hasFenced = hasReleasedWithin = hasDiverged_ = false;
  first_ = {};
  if (!pointers.empty()) pointers.clear();
  forgetLocalAccesses();
  for (SharedObject& object : objects)
    if (object.isLocal) {
      std::memset(object.shadow, UINT8_MAX, object.size);
      std::memset(object.shadow + object.size, static_cast<int>(object.variable->origin),
                  object.size);
    }

  Item item{};
  item.launch = &record;
  item.objects = addresses_.data();
  item.worker = this;
  uint64_t origin[3];
  for (unsigned d = 0; d < 3; ++d) {
    item.groupId[d] = number % record.groupCount[d];
    number /= record.groupCount[d];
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
  const Arrival arrival{&item, site, fences, std::exchange(item.copies, 0)};
  fences_ |= fences;
  if (site == returned && item.openEvents != 0) reportUnawaitedCopy(item);
  if (!first_.item)
    first_ = arrival;
  else if ((site != first_.site || fences != first_.fences || arrival.copies != first_.copies) &&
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
