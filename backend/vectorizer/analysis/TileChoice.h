// The cost model: along which dimensions a kernel is vectorised, and in tiles of what size.
#pragma once

#include "passes/Primitives.h"
#include "vectorizer/Tile.h"
#include "vectorizer/analysis/Shapes.h"

namespace cruller::vectorizer {

/// In which dimensions the function reads this id, or either the local or the global one.
std::array<bool, 3> dimensionsUsed(const llvm::Function& function,
                                   std::optional<passes::Primitive> id = {});

/// False for a dimension whose id only tells the first work-item from the rest, as in a broadcast.
bool addressesVaryAlong(const BlockOrder& order, unsigned dimension);

/// A bound on a group's size in this dimension, as the rows of the local arrays that all work-items
/// fill suggest. It may be wrong.
uint64_t likelyLargestSize(const BlockOrder& order, unsigned dimension);

/// Puts lanes along that of the candidates in which most accesses are contiguous.
Orientation chooseOrientation(const BlockOrder& order, std::array<bool, 3> candidates);

/// Whether vectors such as float4 are better taken apart into their elements first, which costs a
/// transposition at each load and store, than kept whole, which costs a shuffle at each swizzle.
bool prefersScalarElements(const BlockOrder& order, const Shapes& shapes);

struct TileLimits {
  unsigned width = maxTileWidth;
  unsigned rows = 1;
  /// Each row is a sub-group, and so exactly that wide.
  bool holdsSubGroups = false;
};

/// Fills the registers with independent work-items, as far as that hides latency or saves loads.
Tile chooseTile(const BlockOrder& order, Orientation orientation, VectorUnit unit,
                TileLimits limits);

} // namespace cruller::vectorizer
