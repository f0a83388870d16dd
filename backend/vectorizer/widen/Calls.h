// A function that was not inlined, to keep the code small, can still run on whole vectors: one wide
// form of it serves all its calls.
#pragma once

#include "vectorizer/widen/TileBuilder.h"
#include "vectorizer/widen/Transpose.h"

namespace cruller::vectorizer {

/// The fields of the call's result. Empty unless the callee writes no memory, computes only with
/// scalars, and takes the same branches in all lanes.
Fields widenCall(TileBuilder& b, llvm::CallInst& call, Part part);

} // namespace cruller::vectorizer
