// Takes calls to the atomic functions of OpenCL C 2.0. Leaves LLVM's atomic instructions, with the
// order and the scope that each call names, or the strongest where those are not constants.
#pragma once

#include <llvm/IR/Module.h>

namespace cruller::builtins {

/// The scopes up to the work-group become syncscope("workgroup"), and the others the system's.
void lowerAtomics(llvm::Module& module);

} // namespace cruller::builtins
