// What can be done and known only once all units of a program are in one module.
#pragma once

#include "binary/Metadata.h"

#include <llvm/IR/Module.h>

namespace cruller::frontend {

/// Leaves only the kernels external, deletes what they cannot reach, and renames whatever shares
/// its name with a function of the C library, which LLVM would take it for.
void closeProgram(llvm::Module& module);

/// Once the built-ins are in: reports undefined symbols and recursion to the module's context.
void checkProgram(llvm::Module& module);

/// Marks the kernels that print or enqueue. kernels[i] describes the module's i-th kernel.
void findKernelNeeds(llvm::Module& module, std::vector<binary::KernelInfo>& kernels);

/// For a device that cannot call the host: reports a program that uses pipes or enqueues.
void refuseImports(llvm::Module& module);

/// Of the variables at program scope in the global address space.
uint64_t globalVariableSize(const llvm::Module& module);

} // namespace cruller::frontend
