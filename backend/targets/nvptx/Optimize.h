// LLVM's standard pipeline, as the NVPTX target tunes it.
#pragma once

#include "binary/Metadata.h"

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace cruller::nvptx {

/// It sets one of LLVM's global options, so it comes before any thread optimises.
void chooseUnrolling(const llvm::Module& module, const binary::ProgramInfo& program);

void optimize(llvm::Module& module, llvm::TargetMachine& machine);

} // namespace cruller::nvptx
