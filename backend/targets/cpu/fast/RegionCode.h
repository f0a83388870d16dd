// Takes one region of a kernel. Leaves the versions of it among which the work-item loop chooses.
#pragma once

#include "vectorizer/Vectorizer.h"

namespace cruller::cpu {

struct RegionCode {
  /// For full tiles clear of borders.
  std::optional<vectorizer::Vectorized> interior;
  /// Pairs of arguments that must not overlap for `interior` to be right.
  std::vector<std::pair<unsigned, unsigned>> assumedDisjoint;
  /// For all other work-items.
  std::optional<vectorizer::Vectorized> general;
  /// The region as it was, if it could not be vectorised, and the reason.
  llvm::Function* scalar = nullptr;
  std::string obstacle;

  /// That in which most work-items run.
  vectorizer::Tile tile() const {
    return interior ? interior->tile : general ? general->tile : vectorizer::Tile{};
  }
};

/// Consumes the region.
RegionCode compileRegion(llvm::Function& region, passes::Optimizer& optimizer,
                         vectorizer::Vectorizer& vectorizer, vectorizer::TileLimits limits);

} // namespace cruller::cpu
