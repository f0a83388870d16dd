// LLVM's description of an x86-64 target.
#pragma once

#include "binary/Target.h"
#include "vectorizer/Tile.h"

#include <llvm/Target/TargetMachine.h>

#include <memory>

namespace cruller::cpu {

/// Its defaults are complete, so functions need no attribute that names a processor or feature.
std::unique_ptr<llvm::TargetMachine> createMachine(const binary::Target& target,
                                                   llvm::CodeGenOptLevel level);

vectorizer::VectorUnit vectorUnitOf(const llvm::TargetMachine& machine);

} // namespace cruller::cpu
