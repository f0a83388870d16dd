// Which functions lead to which. Kernels make only direct calls.
#pragma once

#include "passes/Primitives.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

namespace cruller::passes {

/// Null unless this is a direct call.
llvm::Function* calleeOf(llvm::Instruction& instruction);

/// The function itself, and all that it may call.
llvm::SetVector<llvm::Function*> reachableFrom(llvm::Function& root);

bool reachesBarrier(llvm::Function& function);
bool reachesMeeting(llvm::Function& function);

/// The primitives that are wanted, and all functions that lead to them.
llvm::SetVector<llvm::Function*> functionsReaching(llvm::Module& module,
                                                   llvm::function_ref<bool(Primitive)> isWanted);

} // namespace cruller::passes
