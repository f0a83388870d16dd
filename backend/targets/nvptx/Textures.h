// Takes reads of read-only 2-D images, which the built-in library would address, convert and filter
// with ordinary instructions. Leaves fetches by the texture units.
#pragma once

#include "targets/nvptx/ExtraParameters.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Module.h>

namespace cruller::nvptx {

/// A texture object stands for an image and a sampler together, and which those are shows only once
/// a kernel has been flattened. So until then, this holds the reads back from being inlined.
class TextureReads {
public:
  void hold(llvm::Module& module);

  /// For each read of a flattened kernel whose image and sampler are known at the launch.
  std::vector<binary::TextureUse> useTextures(llvm::Function& kernel, ExtraParameters& extra);

  /// Hands all other reads back to the library.
  void release();

private:
  /// From each declaration that stands for a function of the library.
  llvm::SmallMapVector<llvm::Function*, llvm::Function*, 2> held_;
};

} // namespace cruller::nvptx
