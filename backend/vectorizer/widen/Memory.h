// Widens a load or a store in the cheapest way that its address's shape allows.
// Inactive lanes never touch memory.
#pragma once

#include "vectorizer/widen/TileBuilder.h"

namespace cruller::vectorizer {

/// Where all users of a vector load take one element each, this defines them instead.
void widenLoad(TileBuilder& builder, llvm::LoadInst& load);

void widenStore(TileBuilder& builder, llvm::StoreInst& store);

/// Whether widenLoad has taken care of this instruction.
bool isFieldOfLoad(const llvm::Instruction& instruction);

} // namespace cruller::vectorizer
