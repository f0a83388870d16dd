// The 64-bit operations that x86 has no vector instruction for, made from 32-bit products.
#pragma once

#include "vectorizer/widen/TileBuilder.h"

namespace cruller::vectorizer {

/// The high half of a product, or a division by what all lanes share. Null for anything else.
llvm::Value* widenLongOperation(TileBuilder& builder, llvm::Instruction& instruction, Part part);

} // namespace cruller::vectorizer
