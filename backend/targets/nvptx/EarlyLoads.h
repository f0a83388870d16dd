// Takes a kernel that fills local memory piece by piece, and waits for memory at each piece and
// again after its barrier. Leaves one that asks for all of those values at its start.
#pragma once

#include "passes/Optimizer.h"

namespace cruller::nvptx {

/// Of a flattened kernel whose aliasing has been described. Only loads of memory that never changes
/// move, and each only for the work-items that would have reached it.
void loadEarly(llvm::Function& kernel, passes::Optimizer& optimizer);

} // namespace cruller::nvptx
