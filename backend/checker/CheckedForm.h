// Takes a whole program for the CPU, not yet optimised.
// Leaves an abi::checked::Kernel for each kernel, whose code tells the checker all that it does.
#pragma once

#include "binary/Metadata.h"

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <span>

namespace cruller::checker {

/// Unless it `optimises`, all variables stay in memory, where a debugger finds them.
void buildCheckedForm(llvm::Module& module, llvm::TargetMachine& machine,
                      std::span<binary::KernelInfo> kernels, bool optimises);

} // namespace cruller::checker
