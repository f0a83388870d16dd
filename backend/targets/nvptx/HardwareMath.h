// Takes single-precision divisions, and calls to math built-ins. Leaves the GPU's own
// instructions wherever their error is within what OpenCL allows for that use.
#pragma once

#include <llvm/IR/Module.h>

namespace cruller::nvptx {

/// Before the built-ins are inlined.
void useHardwareFunctions(llvm::Module& module);

/// After optimisation, which knows more about a division than about the instruction.
void useHardwareDivision(llvm::Module& module);

} // namespace cruller::nvptx
