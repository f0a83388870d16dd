// What a work-item brings to a sub-group function, in the forms that run one work-item at a time.
// Generated code writes this record by offset.
#pragma once

#include <cstdint>

namespace cruller::abi {

struct Meeting {
  enum class Kind : uint64_t { Wait, Ballot, Shuffle };

  /// See passes::meetingPositions.
  uint64_t position;
  Kind kind;
  /// The predicate or the value to shuffle, and afterwards the result.
  uint64_t value;
  /// Of a shuffle's value, in the checked form.
  uint64_t shadow;
  /// From which a shuffle reads.
  uint64_t lane;
  /// Goes with the shadow.
  uint64_t origin;
};

} // namespace cruller::abi
