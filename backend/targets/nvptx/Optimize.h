// LLVM's standard pipeline, as the NVPTX target tunes it.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace cruller::nvptx {

void optimize(llvm::Module& module, llvm::TargetMachine& machine);

} // namespace cruller::nvptx
