// Takes `local` pointers that may be null, which is 0. Leaves them null as generic ones too, and no
// variable or argument at that address.
#pragma once

#include <llvm/IR/Module.h>

namespace cruller::nvptx {

/// Of a module with entries and NVPTX's address spaces. `zeroIsReserved` says that the GPU itself
/// keeps the start of shared memory free. Elsewhere that costs a few bytes for each variable, in a
/// module where it matters.
void keepLocalNullApart(llvm::Module& module, bool zeroIsReserved);

} // namespace cruller::nvptx
