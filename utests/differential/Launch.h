// What the generator and the host agree on: the launches of a program, and its kernels' arguments.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace differential {

inline constexpr int maxItems = 1024;
inline constexpr int maxGroupSize = 256;
inline constexpr int maxGroups = 64;
/// Inputs take indices from -inputReach to inputReach - 1: all that 16 bits give, signed or not.
inline constexpr int inputReach = 1 << 16;
inline constexpr int maxInputElementSize = 32;
/// Each work-item has this many elements of an output to itself.
inline constexpr int slotsPerItem = 4;
inline constexpr int outputLength = 2 * maxItems * slotsPerItem;
inline constexpr int maxOutputElementSize = 16;
/// Of each array that a work-group shares.
inline constexpr int sharedLength = 2 * maxGroupSize;
inline constexpr int counterCount = 128;
/// The argument w is from 1 to this, and n from 0 to maxItems.
inline constexpr int maxWidth = 40;

/// Every kernel takes the inputs a, b, records and reals; the outputs out, twin, aux, counters and
/// board; the local array scratch; and the integers n and w.
struct Launch {
  std::string kernel;
  unsigned dimensions = 1;
  std::array<size_t, 3> global{1, 1, 1};
  /// Zeros leave the choice to the driver.
  std::array<size_t, 3> local{};
  std::array<size_t, 3> offset{};
  int n = 0;
  int w = 1;
  /// `twin` is the same buffer as `out`.
  bool aliased = false;
};

/// A one-line comment. With these in it, a program's source is all that it takes to run it again.
std::string describe(const Launch& launch);
std::vector<Launch> launchesIn(const std::string& source);
/// The rest of the line that starts with "// options:", if there is one.
std::string buildOptionsIn(const std::string& source);

} // namespace differential
