// Takes functions as the front end and the built-in library wrote them. Leaves a kernel that holds
// all its code, with its divisions guarded, except for calls that are rare or would make it huge.
#pragma once

#include "binary/Metadata.h"
#include "passes/Optimizer.h"

namespace cruller::passes {

class Inliner {
public:
  explicit Inliner(Optimizer& optimizer) : optimizer(optimizer) {}

  /// A function that stays a call uses no primitive and no `local` variable. The front end has
  /// refused recursion.
  void flatten(llvm::Function& function);

private:
  struct Summary {
    bool mustBeInlined = false;
    unsigned size = 0;
  };

  Optimizer& optimizer;
  llvm::DenseMap<const llvm::Function*, Summary> summaries;
};

/// The `local` variables that the function names.
llvm::SmallVector<llvm::GlobalVariable*> localVariablesOf(llvm::Function& function);

/// Whether a flattened kernel can tell how its range is cut into work-groups.
bool seesGroups(llvm::Function& function, const binary::KernelInfo& kernel);

} // namespace cruller::passes
