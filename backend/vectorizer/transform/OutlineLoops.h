// Takes loops that are slower in lockstep than one work-item after another, or might never end.
// Leaves a call for each, which widening repeats for each lane; the code around stays vectorised.
#pragma once

#include "passes/Optimizer.h"
#include "vectorizer/Tile.h"

namespace cruller::vectorizer {

/// On the new functions, which are to be inlined again after widening.
inline constexpr llvm::StringLiteral scalarLoopAttribute = "cruller-scalar-loop";

/// Returns whether there were any.
bool outlineScalarLoops(llvm::Function& function, passes::Optimizer& optimizer,
                        Orientation orientation);

/// The call of such a loop, if the function does little else.
const llvm::Instruction* findDominantScalarLoop(llvm::Function& function, Orientation orientation);

} // namespace cruller::vectorizer
