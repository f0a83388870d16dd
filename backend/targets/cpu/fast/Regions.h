// Takes a kernel with barriers. Leaves one function without any for each stretch of code that can
// run between two: all work-items run one such region before any starts the next.
#pragma once

#include "passes/Optimizer.h"
#include "targets/cpu/fast/Storage.h"

namespace cruller::cpu {

struct Region {
  /// With the kernel's parameters.
  llvm::Function* function;
  /// The regions that may follow.
  llvm::SmallVector<unsigned, 2> successors;
  bool mayFinish = false;
  /// See buildActiveItemCount.
  llvm::Function* activeItems = nullptr;
};

struct Regions {
  /// The kernel starts with the first.
  std::vector<Region> list;
  /// A region writes its successor's number here, and leaves it alone if the kernel has finished.
  SharedValue next{};
};

bool hasBarriers(const llvm::Function& kernel);

/// Consumes the kernel.
Regions splitAtBarriers(llvm::Function& kernel, Storage& storage, passes::Optimizer& optimizer);

} // namespace cruller::cpu
