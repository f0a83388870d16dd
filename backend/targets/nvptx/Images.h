// Takes image code that is written for a CPU. Leaves code that has many whole pixels in flight.
#pragma once

#include "binary/Metadata.h"

#include <llvm/IR/Function.h>

namespace cruller::nvptx {

/// Before the built-ins are inlined. They allow for pixels in unaligned host memory, which a GPU
/// would fetch byte by byte, and keep their filters as loops.
void adaptImageFunctions(llvm::Module& module);

/// A flattened kernel tests the image's layout at each read, and so waits for one pixel before it
/// asks for the next. This tests once, and adds a copy of the code for each common layout.
void versionByImageLayout(llvm::Function& kernel, const binary::KernelInfo& info);

} // namespace cruller::nvptx
