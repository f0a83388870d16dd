// What the groups of a launch have published through atomics in global memory. Which write a read
// has seen is not followed, and groups and atomics share records, so this errs towards silence.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

namespace cruller::check {

class Releases {
public:
  /// A set of atomics, each of which is one of 64 by its address.
  using Places = uint64_t;
  static Places placeOf(const void* address);

  explicit Releases(uint64_t groups);

  /// A group that has read the atomics `heard` writes one, which publishes its first `epochs`.
  void record(uint64_t group, Places heard, Places written, uint32_t epochs);
  /// Whether reading the atomics `heard` may have put this epoch of another group first.
  bool mayCover(Places heard, uint64_t group, uint32_t epoch) const;

private:
  struct Group {
    std::atomic<uint32_t> epochs;
    std::atomic<Places> written;
  };

  std::vector<Group> groups_;
  /// For each atomic, those that its writers had read: it passes on what they have published.
  std::atomic<Places> passedOn_[64] = {};
};

} // namespace cruller::check
