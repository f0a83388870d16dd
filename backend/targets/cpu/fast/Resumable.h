// Takes a version of a region that has Yield markers. Leaves one that returns there, with its state
// in scratch memory, and goes on from there when it is called for the same work-items again.
#pragma once

#include "targets/cpu/fast/Storage.h"

namespace cruller::cpu {

/// One call of the version runs `items` work-items. Returns two flags. The caller says in `before`
/// whether it has made this call already, and the version sets `after` if it has not finished.
SharedValue makeResumable(llvm::Function& version, unsigned items, Storage& storage);

} // namespace cruller::cpu
