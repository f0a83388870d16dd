// Takes accesses like `*(int*)(bytes + i)`, of which Clang asks only the alignment that it knows
// the array to have. Leaves them with that of their type, which OpenCL C asks for.
#pragma once

#include <llvm/IR/Module.h>

namespace cruller::checker {

/// Does nothing where the program may have asked for less itself.
void restoreAlignments(llvm::Module& module);

} // namespace cruller::checker
