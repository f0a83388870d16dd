// Takes the sub-group primitives. Leaves the instructions of a warp, which is a sub-group: CUDA too
// fills warps in the order of local linear ids.
#pragma once

#include <llvm/IR/Function.h>

namespace cruller::nvptx {

/// It leaves calls to other primitives.
void lowerSubGroups(llvm::Function& function);

} // namespace cruller::nvptx
