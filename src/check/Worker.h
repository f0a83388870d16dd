// The checker's state for each thread that runs groups of a launch, and for their work-items.
#pragma once

#include "check/Launch.h"
#include "cruller/Meeting.h"

namespace cruller::check {

class Worker;

/// Whose releases an atomic read may have seen.
enum class Reach : uint8_t { None, Group, Device };

/// Events count from 1. Further copies share the last.
inline constexpr uint64_t mostEvents = 64;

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
  /// A bit for each event of such a copy that it has not waited for.
  uint64_t openEvents = 0;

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
  std::span<Item> beginGroup(uint64_t number);
  /// The work-item has come to a barrier, or has `returned`.
  void arrive(Item& item, uint32_t site, uint32_t fences);
  /// All have arrived.
  void passBarrier();
  void passSubGroupBarrier(Item& item, uint32_t fences);
  /// Lets the others of the group run.
  virtual void wait(Item& item, Wait reason) = 0;

  /// The shared virtual memory at an address that none of `objects` holds. Null if there can be
  /// none.
  SharedObject* findOtherObject(const std::byte* address);
  /// Whether there is any sign that the kernel has been given such memory.
  bool reachesOtherObjects() const { return launch.sharesMemory() || !otherObjects_.empty(); }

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
  uint64_t group = 0;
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
  /// The atomics in global memory whose values any work-item has used.
  Releases::Places polledPlaces = 0;
  /// Of the last async copy with each event.
  uint32_t copySites[mostEvents] = {};
  /// Where pointers in memory came from. Null for one that came from two objects.
  std::unordered_map<const void*, checked::Object*> pointers;
  /// The group's open ones, by pipe and value: who made each, and at which site.
  std::multimap<std::pair<const void*, uint64_t>, std::pair<const Item*, uint32_t>> reservations;
  /// Takes an atomic access that is suppressed, or holds a read's shadow and its origin.
  alignas(abi::memoryAlignment) uint8_t scratch[abi::memoryAlignment + 1] = {};

private:
  struct Arrival {
    const Item* item = nullptr;
    uint32_t site = 0;
    uint32_t fences = 0;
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

} // namespace cruller::check
