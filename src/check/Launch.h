// The checker's state for one launch: its objects, and the histories of their words.
#pragma once

#include "check/Bindings.h"
#include "check/Races.h"
#include "check/Releases.h"
#include "cruller/CheckedForm.h"
#include "support/Arithmetic.h"

#include <mutex>
#include <unordered_map>

namespace cruller::check {

namespace checked = abi::checked;

/// Of the driver's memory and of the system's.
inline constexpr uint64_t unboundedSize = INT64_MAX;

inline bool isPrivate(const checked::Object& object) {
  return object.variable->space == checked::Space::Private;
}

/// Constant memory is a part of it.
inline bool isGlobal(const checked::Object& object) {
  return object.variable->space == checked::Space::Global ||
         object.variable->space == checked::Space::Constant;
}

/// An object that is not private.
struct SharedObject : checked::Object {
  bool mayRead = true;
  bool mayWrite = true;
  bool isLocal = false;
  /// It stands for all of the process's memory, since a system pointer's object is not known.
  bool isUnbounded = false;
  /// It is that of a block's pointer whose own is not known, so each access is judged by its
  /// address.
  bool isLost = false;
  /// Of a memory object.
  Bindings::Binding* binding = nullptr;
  /// Without `writes` if nothing can race. That of a buffer covers the whole store, where the
  /// object starts at `skew`.
  History history;
  uint64_t skew = 0;
  Extent read;
  Extent written;
};

/// Gives the object the bytes of an allocation, or the system's memory if that is empty.
void placeInSharedMemory(SharedObject& object, std::span<std::byte> allocation);

class Launch {
public:
  /// `offsets` are those of the arguments in their block. The host has enqueued it unless it
  /// `isBlock`.
  Launch(const checked::Kernel& kernel, std::string name, const abi::Launch& record,
         std::span<const uint32_t> offsets, bool isBlock);

  const checked::Kernel& kernel;
  const std::string name;
  const abi::Launch& record;
  const uint64_t groupSize;
  const uint64_t numbersPerGroup = groupSize + 1;
  Releases releases{volume(record.groupCount)};

  bool sharesMemory() const { return bindings_.findAllocation != nullptr; }

private:
  friend class Worker;

  void bindArgument(SharedObject& object, Bindings::Binding& binding, abi::MemoryArgument argument);
  void bindCapture(SharedObject& object, abi::MemoryArgument argument);
  void inheritBuffers();
  void addHistories();
  /// For an allocation that is no argument's. All workers get the same history.
  SharedObject objectFor(std::span<std::byte> allocation);

  Bindings& bindings_ = Bindings::current();
  /// One for each shared variable, and for a block the buffers of the host's launch. Those in local
  /// memory have only their size.
  std::vector<SharedObject> objects_;
  std::vector<Cells> cells_;
  std::mutex mutex_;
  std::unordered_map<const void*, Cells> allocationCells_;
};

} // namespace cruller::check
