// The objects of shared virtual memory. The host writes them unseen, so they count as initialised.
#include "check/Worker.h"
#include "support/Arithmetic.h"
#include "support/Mappings.h"

namespace cruller::check {
namespace {

constexpr uintptr_t firstPage = 4096;

constexpr checked::Variable allocationVariable{.name = "an SVM allocation",
                                               .space = checked::Space::Global};
constexpr checked::Variable systemVariable{.name = "system memory",
                                           .space = checked::Space::Global};

} // namespace

void placeInSharedMemory(SharedObject& object, std::span<std::byte> allocation) {
  object.isUnbounded = allocation.empty();
  object.base = object.isUnbounded ? reinterpret_cast<std::byte*>(firstPage) : allocation.data();
  object.size = object.isUnbounded ? unboundedSize : allocation.size();
}

SharedObject Launch::objectFor(std::span<std::byte> allocation) {
  SharedObject object{};
  placeInSharedMemory(object, allocation);
  object.variable = object.isUnbounded ? &systemVariable : &allocationVariable;
  if (object.isUnbounded) return object;

  const uint64_t words = divideUp(object.size, History::wordSize);
  std::scoped_lock lock(mutex_);
  Cells& cells = allocationCells_[object.base];
  if (!cells) cells = makeCells(History::cellsPerWord * words);
  object.history = History::within(cells.get(), words);
  return object;
}

SharedObject* Worker::findOtherObject(const std::byte* address) {
  // Null and events lie there, and need no system call.
  if (reinterpret_cast<uintptr_t>(address) < firstPage) return nullptr;
  const std::span<std::byte> allocation =
      launch.sharesMemory() ? launch.bindings_.findAllocation(address) : std::span<std::byte>();
  if (allocation.empty() && !isMapped(address)) return nullptr;
  auto [known, isNew] = otherObjects_.try_emplace(allocation.data());
  if (isNew) known->second = launch.objectFor(allocation);
  return &known->second;
}

} // namespace cruller::check
