// Which functions of a module are kernels.
#pragma once

#include <llvm/IR/Module.h>

#include <vector>

namespace cruller::passes {

/// A kernel has an ordinary calling convention, since other kernels may call it. Its argument
/// metadata marks it.
inline bool isKernel(const llvm::Function& function) {
  return !function.isDeclaration() && function.hasMetadata("kernel_arg_addr_space");
}

inline std::vector<llvm::Function*> kernelsOf(llvm::Module& module) {
  std::vector<llvm::Function*> kernels;
  for (llvm::Function& function : module)
    if (isKernel(function)) kernels.push_back(&function);
  return kernels;
}

} // namespace cruller::passes
