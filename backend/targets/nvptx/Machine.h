// LLVM's description of an NVIDIA target.
#pragma once

#include "binary/Target.h"

#include <llvm/Target/TargetMachine.h>

#include <memory>

namespace cruller::nvptx {

/// It emits the oldest PTX that has the processor, which every driver for that processor takes.
std::unique_ptr<llvm::TargetMachine> createMachine(const binary::Target& target,
                                                   llvm::CodeGenOptLevel level);

/// Whether the GPU keeps the start of each block's shared memory for itself.
bool reservesSharedZero(const binary::Target& target);

} // namespace cruller::nvptx
