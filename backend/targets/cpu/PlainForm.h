// Takes a program whose kernels are unoptimised functions of one work-item, with debug information.
// Leaves them as written, each with an abi::PlainKernel by which the driver runs it on fibers.
#pragma once

#include "binary/Metadata.h"

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <span>

namespace cruller::cpu {

/// The module has been retargeted to `machine` with its address spaces kept, and has its built-ins
/// linked in. kernels[i] describes functions[i], and gains a version of the plain form.
///
/// The module is then ready for code generation at -O0, and defines no external function.
void buildPlainForm(llvm::Module& module, llvm::TargetMachine& machine,
                    std::span<llvm::Function* const> functions,
                    std::span<binary::KernelInfo> kernels);

} // namespace cruller::cpu
