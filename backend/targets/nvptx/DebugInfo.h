// Takes debug information as Clang emits it for SPIR. Leaves what cuda-gdb reads, with the
// work-item's ids as variables of each of the user's functions.
#pragma once

#include <llvm/IR/Module.h>

namespace cruller::nvptx {

/// The ids are primitives, which are still to be lowered.
void adaptDebugInfo(llvm::Module& module);

} // namespace cruller::nvptx
