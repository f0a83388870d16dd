// What a kernel's code on a GPU is handed. Any change needs a new launchVersion.
#pragma once

#include "cruller/Launch.h"

namespace cruller::abi {

/// The first parameter of a kernel on a GPU; the kernel's own follow, so `arguments` is unused. One
/// launch may take several grids: a grid's groups are all of one size, and limited in number.
///
/// A `local` argument is a 32-bit offset into the dynamic shared memory. The plain form keeps a
/// copy of this record in the first plainSharedPrefix bytes of that.
struct Grid {
  Launch launch;
  uint64_t firstGroup[3];
  uint64_t firstGlobalId[3];
};

inline constexpr uint32_t plainSharedPrefix = 256;
static_assert(sizeof(Grid) <= plainSharedPrefix);

} // namespace cruller::abi
