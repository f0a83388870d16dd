// Widens an instruction that only computes.
#pragma once

#include "vectorizer/widen/TileBuilder.h"

namespace cruller::vectorizer {

/// Null if there is no vector form, and each lane must run it in turn.
llvm::Value* widenArithmetic(TileBuilder& builder, llvm::Instruction& instruction, Part part);

} // namespace cruller::vectorizer
