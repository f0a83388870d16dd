// Takes a program whose kernels are functions of one work-item. Leaves, for each kernel, an
// optimised and vectorised abi::GroupFunction.
#pragma once

#include "binary/Metadata.h"

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <span>

namespace cruller::cpu {

/// The module has been retargeted to `machine` with its address spaces kept, and has its built-ins
/// linked in. `kernels` describes its kernels. Those with the `chosen` numbers gain a version of
/// the fast form, their localMemorySize and their privateMemorySize. All their functions are
/// consumed. Without `vectorizes`, only sub-groups run in lanes.
///
/// The module is then ready for code generation, and defines no other external function.
void buildFastForm(llvm::Module& module, llvm::TargetMachine& machine,
                   std::span<binary::KernelInfo> kernels, llvm::ArrayRef<size_t> chosen,
                   bool vectorizes);

} // namespace cruller::cpu
