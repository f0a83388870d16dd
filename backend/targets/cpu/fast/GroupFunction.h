// Takes a kernel's regions. Leaves its abi::GroupFunction, which runs them over each group's
// work-items, tile by tile, and gives the primitives their values.
#pragma once

#include "binary/Metadata.h"
#include "targets/cpu/fast/RegionCode.h"
#include "targets/cpu/fast/Regions.h"

namespace cruller::cpu {

struct KernelPlan {
  const binary::KernelInfo& kernel;
  Regions regions;
  /// One for each region.
  std::vector<RegionCode> code;
  Storage storage;
  /// Whether the kernel reads ids along its lanes only.
  bool isOneDimensional = false;
  /// That of every group, if it is known.
  std::optional<binary::Size3> localSize;
  /// The arguments whose parameter is the address of their value.
  llvm::SmallVector<bool> isIndirect;

  vectorizer::Orientation orientation() const { return storage.orientation; }
};

/// Consumes the plan's functions. Its scratch arrays and `local` variables are still to be placed.
llvm::Function& buildGroupFunction(KernelPlan& plan, const llvm::Twine& name);

/// In a group function: the product of the three sizes at `offset` in its abi::Launch.
llvm::Value* launchVolume(llvm::IRBuilder<>& builder, size_t offset);

} // namespace cruller::cpu
