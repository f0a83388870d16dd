// Takes calls to to_global, to_local, to_private and get_fence. Leaves the query of
// passes/Spaces.h in their place.
#pragma once

#include <llvm/IR/Module.h>

namespace cruller::builtins {

void lowerSpaceFunctions(llvm::Module& module);

} // namespace cruller::builtins
