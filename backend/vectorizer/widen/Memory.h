// Widens a load or a store in the cheapest way that its address's shape allows.
// Inactive lanes never write, and never fault.
#pragma once

#include "vectorizer/widen/TileBuilder.h"

namespace cruller::vectorizer {

/// On a masked move in local or private memory, all of whose lanes lie within `ownMemoryReach`
/// bytes of an active one's. The target must make it cheap, whatever its elements.
inline constexpr llvm::StringLiteral withinReachMetadata = "cruller.within.reach";
inline constexpr unsigned ownMemoryReach = 1024;

/// On a store without a mask of the contiguous elements of all lanes.
inline constexpr llvm::StringLiteral wholeRunMetadata = "cruller.whole.run";

/// Where all users of a vector load take one element each, this defines them instead.
void widenLoad(TileBuilder& builder, llvm::LoadInst& load);

/// A loop that walks down the columns of an array defeats the hardware's prefetchers. If the load
/// is such a one, this asks for what the tiles that follow will read in the same iteration.
void prefetchForNextTile(TileBuilder& builder, llvm::LoadInst& load, const llvm::Loop* loop);

void widenStore(TileBuilder& builder, llvm::StoreInst& store);

/// Whether widenLoad has taken care of this instruction.
bool isFieldOfLoad(const llvm::Instruction& instruction);

} // namespace cruller::vectorizer
