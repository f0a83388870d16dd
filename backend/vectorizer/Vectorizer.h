// Vectorises a function of one work-item, free of barriers and of private memory, across
// work-items.
#pragma once

#include "passes/Optimizer.h"
#include "vectorizer/analysis/TileChoice.h"
#include "vectorizer/widen/Widen.h"

namespace cruller::vectorizer {

struct Vectorized : Widened {
  Tile tile;
  /// What costs more than a vector instruction, such as "2 gathers".
  std::vector<std::string> remarks;
};

class Vectorizer {
public:
  Vectorizer(passes::Optimizer& optimizer, VectorUnit unit, Orientation orientation)
      : optimizer(optimizer), unit(unit), orientation(orientation) {}

  /// Why the function, which has been through prepare(), is better left as it is, if it is.
  std::optional<std::string> obstacleIn(llvm::Function& function) const;

  /// See CostModel::wastesEmptyLanes.
  bool wastesEmptyLanes(llvm::Function& function) const;

  /// Rewrites the function for full tiles that lie clear of borders; it gives the others up.
  void assumeInterior(llvm::Function& function, TileLimits& limits);

  /// Why one work-item at a time would be faster, where only assumeInterior() shows it.
  std::optional<std::string> obstacleInInterior(llvm::Function& function) const;

  /// Code for the function that assumeInterior() has left. Consumes it.
  std::optional<Vectorized> forInterior(llvm::Function& function, TileLimits limits);

  /// Code for one row of any number of work-items, up to its width. With one work-item at a time,
  /// it is right for buffers of any size. Consumes the function.
  Vectorized forAnyTile(llvm::Function& function, TileLimits limits);

private:
  Vectorized finish(llvm::Function& function, TileLimits limits, bool partial);

  passes::Optimizer& optimizer;
  VectorUnit unit;
  Orientation orientation;
};

} // namespace cruller::vectorizer
