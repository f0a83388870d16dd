// Takes image code that is written for a CPU. Leaves code that has many whole pixels in flight.
#pragma once

#include "targets/nvptx/ExtraParameters.h"

#include <llvm/IR/Function.h>

namespace cruller::nvptx {

/// The metadata that marks a pointer to an image's pixels.
inline constexpr llvm::StringLiteral pixelsTag = "cruller.pixels";

/// Before the built-ins are inlined. They allow for pixels in unaligned host memory, which a GPU
/// would fetch byte by byte, and keep their filters as loops.
void adaptImageFunctions(llvm::Module& module);

/// A flattened kernel tests the image's layout at each read, and so waits for one pixel before it
/// asks for the next. This tests once, and adds a copy of the code for each common layout.
void versionByImageLayout(llvm::Function& kernel, const binary::KernelInfo& info);

/// Has a flattened kernel read its images' descriptors from parameters and not from memory. Returns
/// the arguments for which it does.
std::vector<uint32_t> passDescriptors(llvm::Function& kernel, const binary::KernelInfo& info,
                                      ExtraParameters& extra);

} // namespace cruller::nvptx
