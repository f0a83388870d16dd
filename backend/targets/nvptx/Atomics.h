// Takes atomics and fences whose scope is the work-group or the whole system. Leaves them with the
// narrowest scope of PTX that will do, and with the fences that LLVM leaves out.
#pragma once

#include <llvm/IR/Module.h>

namespace cruller::nvptx {

/// Before the built-ins are inlined: a mem_fence on local memory alone concerns only its group.
void narrowLocalFences(llvm::Module& module);

void lowerAtomics(llvm::Function& function);

} // namespace cruller::nvptx
