// The records that printf appends to an abi::PrintfBuffer. They describe themselves, so that a
// format which does not match its arguments cannot lead the host astray.
#pragma once

#include <cstdint>

namespace cruller::abi {

/// Of records, and of the arguments within them.
inline constexpr uint32_t printfAlignment = 8;

/// One call. Its arguments follow.
struct PrintfRecord {
  /// The format was not a constant, and is the first argument.
  static constexpr uint32_t formatFollows = UINT32_MAX;

  /// With the arguments. Zero marks the place where the buffer ran out.
  uint32_t size;
  /// An index into the program's formats, or formatFollows.
  uint32_t format;
  /// Tells the work-items of a launch apart.
  uint64_t workItem;
};

/// `count` elements follow, and then padding.
struct PrintfArgument {
  enum Kind : uint16_t { Integer, Float, Text };

  Kind kind;
  uint16_t elementSize;
  /// A vector's width, or the length of a text.
  uint32_t count;
};

} // namespace cruller::abi
