// Takes Clang's two functions for each kernel: a stub, and the __clang_ocl_kern_imp_NAME that it
// calls. Leaves the second alone, under the kernel's name.
#pragma once

#include <llvm/IR/Module.h>

namespace cruller::frontend {

void foldKernelStubs(llvm::Module& module);

} // namespace cruller::frontend
