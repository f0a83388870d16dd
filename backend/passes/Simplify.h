// Takes a flattened kernel. Leaves it optimised as the function of one work-item, with its control
// flow as structured as it was written, and its private arrays in registers where unrolling allows.
#pragma once

#include "binary/Metadata.h"
#include "passes/Optimizer.h"

namespace cruller::passes {

void simplifyKernel(llvm::Function& function, const binary::KernelInfo& kernel,
                    Optimizer& optimizer);

/// The first step of that: what is known of the work-item's ids and sizes goes into the code.
void simplifyIds(llvm::Function& function, const binary::KernelInfo& kernel, Optimizer& optimizer);

/// The second: loops of few iterations become straight code, above all where that frees a private
/// array or fixes the pattern of a shuffle.
void unrollShortLoops(llvm::Function& function, Optimizer& optimizer);

/// Takes loads and stores out of loops, and drops repeated ones.
void simplifyMemory(llvm::Function& function, Optimizer& optimizer);

} // namespace cruller::passes
