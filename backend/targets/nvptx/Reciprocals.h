// Takes 32-bit divisions by a kernel's arguments, for which a GPU needs some twenty instructions.
// Leaves multiplications by reciprocals that the driver computes once for each launch.
#pragma once

#include "targets/nvptx/ExtraParameters.h"

#include <llvm/IR/Function.h>

namespace cruller::nvptx {

/// Of a flattened kernel.
std::vector<binary::Divisor> useReciprocals(llvm::Function& kernel, ExtraParameters& extra);

} // namespace cruller::nvptx
