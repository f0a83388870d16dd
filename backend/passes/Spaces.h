// Takes code that uses generic pointers. Leaves it using named address spaces wherever the
// pointers' origins show which, so that it is optimised and vectorised like code that names them
// itself.
#pragma once

#include "passes/Optimizer.h"
#include "passes/Primitives.h"

namespace cruller::passes {

/// Asks which AddressSpace a generic pointer points into. A null pointer gets any answer.
llvm::Value* emitSpaceQuery(llvm::IRBuilderBase& builder, llvm::Value* pointer);
bool isSpaceQuery(const llvm::Instruction& instruction);

/// Also answers the queries about all pointers but those that come from memory or from a caller.
void inferSpaces(llvm::Function& function, Optimizer& optimizer);

/// Computes whether a generic pointer points into Local or into Private memory, whichever is given.
using SpaceTest =
    llvm::function_ref<llvm::Value*(llvm::IRBuilderBase&, llvm::Value*, AddressSpace)>;

/// For each target and form: answers the remaining queries at run time.
void lowerSpaceQueries(llvm::Function& function, SpaceTest pointsInto);

/// For a SpaceTest: whether the pointer points into these bytes, or just past them.
llvm::Value* liesWithin(llvm::IRBuilderBase& builder, llvm::Value* pointer, llvm::Value* start,
                        llvm::Value* size);

} // namespace cruller::passes
