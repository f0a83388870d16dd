// Takes a region in which only the first work-items do anything, as under `if (lid < s)`. Leaves
// beside it a function that counts them, so that the work-item loop need not visit the others.
#pragma once

#include "targets/cpu/fast/Storage.h"

namespace cruller::cpu {

/// With the region's parameters, it returns a local id in dimension 0 from which on work-items
/// change nothing but shared values. Null if there is no such bound.
llvm::Function* buildActiveItemCount(llvm::Function& region, const Storage& storage);

} // namespace cruller::cpu
