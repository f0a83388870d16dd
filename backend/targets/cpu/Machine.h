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

/// That of the fast form, with the tables filled in that LLVM makes on first use. This takes about
/// as long as the front end does for a small program, and may run beside it.
std::unique_ptr<llvm::TargetMachine> prepareMachine(const binary::Target& target);

vectorizer::VectorUnit vectorUnitOf(const llvm::TargetMachine& machine);

} // namespace cruller::cpu
