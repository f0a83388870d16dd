// Takes a whole program with the constructors and destructors of its program-scope objects, as
// Clang or llvm-spirv left them. Leaves one kernel that runs all of the first, and one for the
// rest.
#pragma once

#include <llvm/IR/Module.h>

namespace cruller::frontend {

void buildLifetimeKernels(llvm::Module& module);

} // namespace cruller::frontend
