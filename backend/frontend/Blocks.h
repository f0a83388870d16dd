// The blocks that kernels enqueue, or ask about.
#pragma once

#include "binary/BuildOptions.h"

#include <llvm/IR/Module.h>

namespace cruller::frontend {

/// Takes one unit. Leaves its blocks private to it, and with the options that it was compiled with.
void prepareBlocks(llvm::Module& module, const binary::BuildOptions& options);

/// Takes a whole program, in which a block is named by a pointer to its code. Leaves a kernel for
/// each, which is named by its index among all kernels, and no pointer to a function.
///
/// Its arguments are the block literal, the block's own, and one for each buffer, image and pipe
/// that it captures. In place of such a pointer the literal holds an offset from that argument. So
/// the vectoriser and the checker know a block's memory as well as any kernel's.
void buildBlockKernels(llvm::Module& module);

} // namespace cruller::frontend
