// Who last read and wrote each word of a piece of memory, and whether an access conflicts with
// them.
//
// Two accesses are ordered if they are of one work-item, or of one group with a barrier for that
// memory between them. So each group counts its barriers, and an access bears that epoch. A
// sub-group's own barriers advance its epoch beyond the group's.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <memory>

namespace cruller::check {

/// One access to one word. All zero for none.
struct alignas(8) Stamp {
  static constexpr uint32_t unknownSite = (1U << 14) - 1;
  static constexpr uint32_t lastEpoch = (1U << 13) - 1;

  /// The group's number times Launch::numbersPerGroup, plus the place in the group.
  uint32_t item;
  /// One bit for each byte of the word.
  uint32_t bytes : 4;
  uint32_t isAtomic : 1;
  uint32_t epoch : 13;
  uint32_t site : 14;
};

/// What a stamp's access was, as far as its place in a History tells.
enum class Deed { Read, Write, Either };

/// The work-items of one group or sub-group, as stamps number them.
struct ItemRange {
  uint32_t first = 0;
  uint32_t count = 0;

  /// A group's last is no real one: it makes the async copies.
  uint32_t copier() const { return first + count - 1; }
  bool contains(Stamp stamp) const { return stamp.item - first < count; }
};

/// What orders the accesses of others before those of one work-item.
struct Ordering {
  ItemRange group;
  ItemRange subGroup;
  uint32_t groupEpoch;

  /// Whether nothing puts `earlier` before `now`, which is of that work-item.
  [[gnu::always_inline]] bool areUnordered(Stamp earlier, Stamp now) const {
    if (earlier.bytes == 0) return false;
    if (!group.contains(earlier)) return true;
    if (earlier.item == now.item || earlier.epoch < groupEpoch || now.epoch == Stamp::lastEpoch)
      return false;
    return earlier.epoch == now.epoch || !subGroup.contains(earlier);
  }

  [[gnu::always_inline]] bool race(Stamp earlier, Stamp now) const {
    return (earlier.bytes & now.bytes) != 0 && !(earlier.isAtomic && now.isAtomic) &&
           areUnordered(earlier, now);
  }
};

/// A stamp that threads share without a lock. When two write at once, one is forgotten.
class Cell {
public:
  Stamp get() const { return stamp_.load(std::memory_order_acquire); }
  void set(Stamp stamp) { stamp_.store(stamp, std::memory_order_release); }

private:
  std::atomic<Stamp> stamp_;
};

/// A word's last write, a read that is not ordered before any later one, and a second such read,
/// if possible by another group. In place of that lies a plain write that an atomic one has
/// followed. Each has an array of its own, whose pages stay untouched if unused.
struct History {
  static constexpr uint64_t wordSize = 4;
  static constexpr uint64_t cellsPerWord = 3;

  Cell* writes = nullptr;
  /// Both are null if the kernel never reads this memory.
  Cell* reads = nullptr;
  Cell* seconds = nullptr;
  /// Offsets are shifted left by this, which gives each char or short a word of its own.
  unsigned spread = 0;

  static History within(Cell* cells, uint64_t words, unsigned spread = 0) {
    return {cells, cells + words, cells + 2 * words, spread};
  }

  static unsigned spreadFor(uint64_t elementSize) {
    return elementSize == 1 ? 2 : elementSize == 2;
  }
};

struct Free {
  void operator()(void* memory) const { std::free(memory); }
};
using Cells = std::unique_ptr<Cell[], Free>;

inline Cells makeCells(uint64_t count) {
  Cells cells(static_cast<Cell*>(std::calloc(count + 1, sizeof(Cell))));
  if (!cells) throw std::bad_alloc();
  return cells;
}

} // namespace cruller::check
