#include "core/DataStore.h"

#include "support/Error.h"
#include "support/Log.h"

#include <algorithm>
#include <bit>

namespace cruller::core {
namespace {

constexpr unsigned hostCopy = 0;

uint64_t only(unsigned copy) { return uint64_t{1} << copy; }

} // namespace

DataStore::DataStore(const Context& context, size_t size, void* hostPointer)
    : size_(size), shared_(context.sharedMemory().find(hostPointer)),
      hostOnly_(context.sharesHostMemory() ||
                (shared_ && context.sharedMemory().reachesAllDevices())),
      host_(static_cast<std::byte*>(hostPointer)) {
  if (hostOnly_)
    copyFor(nullptr);
  else
    current_ = {{0, hostPointer ? only(hostCopy) : 0}, {size, 0}};
}

/// Allocates the copy if need be.
unsigned DataStore::copyFor(Device* device) {
  if (!device || device->capabilities().sharesHostMemory) {
    if (!host_) {
      owned_ = HostMemory(size_);
      host_ = owned_.data();
    }
    return hostCopy;
  }
  size_t index =
      std::ranges::find(onDevice_, &device->root(), &DeviceCopy::root) - onDevice_.begin();
  if (index == onDevice_.size()) {
    require(index < 63, CL_MEM_OBJECT_ALLOCATION_FAILURE, "63 devices already hold this memory");
    onDevice_.push_back({&device->root(), device->driver().allocate(size_)});
  }
  return index + 1;
}

uint64_t DataStore::lockedAddress(Device* device) {
  std::lock_guard lock(mutex_);
  unsigned copy = copyFor(device);
  return copy == hostCopy ? reinterpret_cast<uint64_t>(host_)
                          : onDevice_[copy - 1].storage->address();
}

std::map<size_t, DataStore::Copies>::iterator DataStore::splitAt(size_t offset) {
  auto around = std::prev(current_.upper_bound(offset));
  return current_.try_emplace(around, offset, around->second);
}

/// Bytes go from one device to another by way of the host.
void DataStore::transfer(ByteRange range, Copies& current, unsigned to) {
  CRULLER_LOG(Debug, Memory, "moving {} bytes at offset {} to copy {}", range.size, range.offset,
              to);
  copyFor(nullptr);
  std::span<std::byte> bytes(host_ + range.offset, range.size);
  if (!(current & only(hostCopy))) {
    onDevice_[std::countr_zero(current) - 1].storage->read(range.offset, bytes);
    current |= only(hostCopy);
  }
  if (to != hostCopy) onDevice_[to - 1].storage->write(range.offset, bytes);
  current |= only(to);
}

void DataStore::migrate(Device* device, ByteRange range, Access access) {
  std::lock_guard lock(mutex_);
  const unsigned copy = copyFor(device);
  const auto first = splitAt(range.offset), last = splitAt(range.end());

  for (auto part = first; part != last; ++part) {
    Copies& current = part->second;
    // Bytes that nothing has written yet are current nowhere, and need no transfer.
    if (access != Access::Overwrite && current != 0 && !(current & only(copy)))
      transfer({part->first, std::next(part)->first - part->first}, current, copy);
    if (access != Access::Read) current = only(copy);
  }

  // Neighbours that have become alike are joined again.
  auto part = first == current_.begin() ? first : std::prev(first);
  for (auto next = std::next(part); next->first <= range.end() && next->first < size_;
       next = std::next(part)) {
    if (next->second == part->second)
      current_.erase(next);
    else
      part = next;
  }
}

} // namespace cruller::core
