// Takes one region of a kernel. Leaves the versions of it among which the work-item loop chooses.
#pragma once

#include "targets/cpu/fast/Storage.h"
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
  /// For sub-groups that wrap from one row into the next, and for buffers too large for `general`.
  /// It works its ids out from SubGroupId.
  std::optional<vectorizer::Vectorized> linear;
  /// The others change nothing but shared values. There is then no version but `linear`.
  bool isForFirstSubGroup = false;
  /// See makeResumable. There is then one version, `linear` or else `scalar`, which finds its ids
  /// so too.
  std::optional<SharedValue> waiting;

  /// The vectorised version in which most work-items run, if there is any.
  const vectorizer::Vectorized* usual() const {
    return interior ? &*interior : general ? &*general : linear ? &*linear : nullptr;
  }
  vectorizer::Tile tile() const { return usual() ? usual()->tile : vectorizer::Tile{}; }
  /// Any version. Its first parameters are the kernel's.
  llvm::Function& model() const {
    return scalar ? *scalar : *(general ? general : linear)->function;
  }
};

/// Whether each access that may be to this address space goes through an argument or a variable.
/// Those that a sub-group barrier lets other work-items make do not.
bool canTraceAddresses(llvm::Function& region, unsigned space);

/// The region as it is, for one work-item at a time.
RegionCode leaveScalar(llvm::Function& region, std::string obstacle);

/// Makes a region fast code for one work-item at a time. Returns whether it vectorised a loop.
bool optimizeAlone(llvm::Function& region, passes::Optimizer& optimizer);

/// Gives a prepared region its interior version, if one pays. Returns why it is better left scalar,
/// if that turns out.
std::optional<std::string> addInterior(llvm::Function& region, RegionCode& code,
                                       passes::Optimizer& optimizer,
                                       vectorizer::Vectorizer& vectorizer,
                                       vectorizer::TileLimits limits);

/// Consumes the region. `mayRunAlone` says that a thread may well get a single work-item.
RegionCode compileRegion(llvm::Function& region, passes::Optimizer& optimizer,
                         vectorizer::Vectorizer& vectorizer, vectorizer::TileLimits limits,
                         bool mayRunAlone);

} // namespace cruller::cpu
