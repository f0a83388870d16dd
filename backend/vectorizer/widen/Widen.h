// Takes a linearised function of one work-item. Leaves beside it a function of a whole tile, in
// which the work-item primitives mean the tile's first work-item.
#pragma once

#include "vectorizer/Tile.h"
#include "vectorizer/analysis/Accesses.h"

#include <llvm/IR/Function.h>

namespace cruller::vectorizer {

struct Widened {
  /// Takes one more argument, the number of work-items present, and returns false if it has given
  /// the tile up.
  llvm::Function* function;
  BufferLimits bufferLimits;
};

/// Code for a `partialTile` is right for buffers of any size as long as one work-item is present.
Widened widen(llvm::Function& function, Tile tile, Orientation orientation, VectorUnit unit,
              bool partialTile);

/// The first instruction that widen() cannot take, if any.
const llvm::Instruction* findUnsupported(const llvm::Function& function);

} // namespace cruller::vectorizer
