// The sizes of sub-groups. Work-items fill them in the order of their local linear ids.
#pragma once

#include "binary/Target.h"

#include <cstdint>

namespace cruller::binary {

/// Powers of two. A kernel gets the usual one, unless its attributes call for another.
struct SubGroupSizes {
  uint32_t least;
  uint32_t usual;
  uint32_t most;
};

/// They are the same on all x86 processors, so that a kernel computes the same on each.
constexpr SubGroupSizes subGroupSizes(Architecture architecture) {
  return architecture == Architecture::Nvptx ? SubGroupSizes{32, 32, 32} : SubGroupSizes{8, 16, 32};
}

} // namespace cruller::binary
