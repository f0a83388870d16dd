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
  /// For a few work-items, where `general` would be slow; or for all, if there is none.
  llvm::Function* scalar = nullptr;
  std::string obstacle;
  /// Where there is only `scalar`: whether it runs iterations of a loop side by side instead.
  bool hasVectorLoops = false;

  /// That in which most work-items run.
  vectorizer::Tile tile() const {
    return interior ? interior->tile : general ? general->tile : vectorizer::Tile{};
  }
};

/// Whether each access that may be to this address space goes through an argument or a variable.
bool canTraceAddresses(llvm::Function& region, unsigned space);

/// Consumes the region. `mayRunAlone` says that a thread may well get a single work-item.
RegionCode compileRegion(llvm::Function& region, passes::Optimizer& optimizer,
                         vectorizer::Vectorizer& vectorizer, vectorizer::TileLimits limits,
                         bool mayRunAlone);

} // namespace cruller::cpu
