// The checker's state for one launch, and for each thread that runs groups of it.
#pragma once

#include "check/Host.h"
#include "check/Races.h"
#include "cruller/CheckedForm.h"
#include "cruller/Meeting.h"

#include <functional>
#include <mutex>
#include <unordered_map>

namespace cruller::check {

namespace checked = abi::checked;

/// What core knows of a launch's arguments, and learns of their use. A driver has no word for
/// this, so it lasts for a scope, in which the thread's launches find it.
class Bindings {
public:
  struct Binding {
    const void* memory = nullptr;
    View view;
    Extent read;
    Extent written;
  };

  explicit Bindings(size_t count) : arguments(count) { current_ = this; }
  Bindings(const Bindings&) = delete;
  ~Bindings() { current_ = nullptr; }
  static Bindings& current() { return *current_; }

  std::vector<Binding> arguments;
  /// Set if the context uses shared virtual memory. Returns the allocation that an address points
  /// into, which is empty for the system's memory.
  std::function<std::span<std::byte>(const void*)> findAllocation;

private:
  static inline constinit thread_local Bindings* current_ = nullptr;
};

/// An object that is not private.
struct SharedObject : checked::Object {
  bool mayRead = true;
  bool mayWrite = true;
  bool isLocal = false;
  /// It stands for all of the process's memory, since a system pointer's object is not known.
  bool isUnbounded = false;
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
  /// `offsets` are those of the arguments in their block.
  Launch(const checked::Kernel& kernel, std::string name, const abi::Launch& record,
         std::span<const uint32_t> offsets);

  const checked::Kernel& kernel;
  const std::string name;
  const abi::Launch& record;
  const uint64_t groupSize;
  const uint64_t numbersPerGroup = groupSize + 1;

  /// How many epochs of this work-item's group a fence and then an atomic write to global memory
  /// have followed. Groups share counts if there are many.
  std::atomic<uint16_t>& releasedEpochs(uint32_t item) {
    return released_[item / numbersPerGroup % released_.size()];
  }

  bool sharesMemory() const { return bindings_.findAllocation != nullptr; }

private:
  friend class Worker;

  void bindArgument(size_t index, abi::MemoryArgument argument);
  void addHistories();
  /// For an allocation that is no argument's. All workers get the same history.
  SharedObject objectFor(std::span<std::byte> allocation);

  Bindings& bindings_ = Bindings::current();
  /// Those in local memory have only their size.
  std::vector<SharedObject> objects_;
  std::vector<Cells> cells_;
  std::vector<std::atomic<uint16_t>> released_;
  std::mutex mutex_;
  std::unordered_map<const void*, Cells> allocationCells_;
};

class Worker;

/// Whose releases an atomic read may have seen.
enum class Reach : uint8_t { None, Group, Device };

struct Item : checked::Item {
  Worker* worker = nullptr;
  /// As in a Stamp.
  uint32_t number = 0;
  /// The number that its accesses bear: its own, but in an async copy.
  uint32_t actingAs = 0;
  uint32_t polls = 0;
  bool hasFenced = false;
  /// Of the atomic reads whose results it has used, and of those that order what follows.
  Reach polled = Reach::None;
  Reach acquired = Reach::None;
  /// A hash of its async copies since the last barrier, and the site of the last one.
  uint64_t copies = 0;
  uint32_t copySite = 0;
  bool owesWait = false;

  uint32_t lane = 0;
  /// The numbers of its sub-group.
  ItemRange subGroup;
  /// The sub-group barriers since the group's last one, for global and for local memory.
  uint32_t subEpochs[2] = {};
  /// That at which it waits, and afterwards the lanes that took part.
  abi::Meeting* meeting = nullptr;
  uint32_t met = 0;
};

enum class Fault : uint8_t {
  OutOfBounds,
  ReadOnly,
  WriteOnly,
  Misaligned,
  Race,
  Uninitialised,
  DivisionByZero,
  BarrierDivergence,
  CopyDivergence,
  UnawaitedCopy,
  SubGroupDivergence,
  PipeMisuse,
};

/// An access, as a report needs it.
struct Attempt {
  const Item& item;
  /// Null if the pointer leads to none.
  const checked::Object* object;
  uint64_t offset;
  uint64_t size;
  checked::Access access;
};

/// Runs one group at a time. The driver derives from it to switch between work-items.
class Worker {
public:
  enum class Wait { Barrier, Poll, Meeting };
  static constexpr uint32_t returned = UINT32_MAX;

  explicit Worker(Launch& launch);
  Worker(const Worker&) = delete;
  /// Hands in its counts and extents. Only one worker of a launch may be destroyed at a time.
  virtual ~Worker();

  /// Lays out the group's work-items, and makes its local memory new.
  std::span<Item> beginGroup(uint64_t group);
  /// The work-item has come to a barrier, or has `returned`.
  void arrive(Item& item, uint32_t site, uint32_t fences);
  /// All have arrived.
  void passBarrier();
  void passSubGroupBarrier(Item& item, uint32_t fences);
  /// Lets the others of the group run.
  virtual void wait(Item& item, Wait reason) = 0;

  /// Where the launch shares memory: the object at an address that none of `objects` holds. Null if
  /// there can be none.
  SharedObject* findOtherObject(const std::byte* address);

  // Each of these counts a fault, and reports the first at its site.
  [[gnu::cold]] void reportAccess(Fault fault, const Attempt& attempt);
  [[gnu::cold]] void reportRace(const Attempt& attempt, Stamp other, Deed deed);
  [[gnu::cold]] void reportUninitialised(const Item& item, uint32_t site, uint8_t origin,
                                         checked::Sink sink);
  [[gnu::cold]] void reportSubscript(const Attempt& attempt, int64_t index, uint64_t length);
  [[gnu::cold]] void reportImage(const Attempt& attempt, std::array<double, 3> at,
                                 std::array<int32_t, 3> size);
  [[gnu::cold]] void reportLane(const Item& item, uint32_t site, uint64_t index, uint64_t length);
  [[gnu::cold]] void reportDivision(const Item& item, uint32_t site);
  [[gnu::cold]] void reportAbsence(const Item& item, uint32_t site, uint32_t lanes);
  [[gnu::cold]] void reportPipeMisuse(const Item& item, uint32_t site, std::string message);

  Launch& launch;
  std::vector<SharedObject> objects;
  ItemRange items;
  /// For global and for local memory.
  uint32_t epochs[2] = {};
  /// The most that any work-item has.
  uint32_t subEpochs[2] = {};
  /// By any work-item.
  bool hasFenced = false;
  Reach polled = Reach::None;
  /// An atomic write has followed a work-item's own fence, which can order two of this group.
  bool hasReleasedWithin = false;
  /// Where pointers in memory came from. Null for one that came from two objects.
  std::unordered_map<const void*, checked::Object*> pointers;
  /// The group's open ones, by pipe and value: who made each, and at which site.
  std::multimap<std::pair<const void*, uint64_t>, std::pair<const Item*, uint32_t>> reservations;
  /// Takes the accesses that are suppressed, and holds shadows that are made up.
  alignas(abi::memoryAlignment) uint8_t scratch[abi::memoryAlignment] = {};

private:
  struct Arrival {
    const Item* item = nullptr;
    uint32_t site = 0;
    uint64_t copies = 0;
  };
  struct Tally {
    std::string name;
    uint64_t more = 0;
  };

  void forgetLocalAccesses();
  void formSubGroups();
  void reportOpenReservations();
  void endEpoch(bool ofLocalMemory);
  [[gnu::cold]] void reportDivergence(Arrival a, Arrival b);
  [[gnu::cold]] void reportUnawaitedCopy(const Item& item);
  template <class Describe>
  void count(Fault fault, const Item& item, uint32_t site, Describe describe);
  Episode episode(std::string message, const uint64_t* globalId, uint32_t site) const;

  std::vector<checked::Object*> addresses_;
  /// By the start of their allocation, which is null for the system's memory.
  std::unordered_map<const void*, SharedObject> otherObjects_;
  std::vector<Item> items_;
  std::vector<std::byte> localMemory_;
  std::vector<uint8_t> localShadow_;
  Cells localCells_;
  uint64_t localCellCount_ = 0;
  Arrival first_;
  uint32_t fences_ = 0;
  bool hasDiverged_ = false;
  std::map<std::pair<uint32_t, Fault>, Tally> tallies_;
};

/// The function that checked code imports under this name, or null.
void* findHook(std::string_view name);

} // namespace cruller::check
