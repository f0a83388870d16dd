// Takes integer divisions that trap on x86: by zero, and of the least integer by -1.
// Leaves ones that cannot. OpenCL C gives both an unspecified value, and no exception.
#pragma once

#include <llvm/IR/Function.h>

namespace cruller::passes {

/// Must run before any optimisation, since LLVM takes such a division to be unreachable.
void guardDivision(llvm::Function& function);

} // namespace cruller::passes
