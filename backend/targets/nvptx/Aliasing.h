// Takes a flattened kernel. Leaves it saying which of its buffers are apart and which never change,
// so that loads can pass stores and go through the read-only cache.
#pragma once

#include "binary/Metadata.h"

#include <llvm/IR/Function.h>

namespace cruller::nvptx {

/// With `assumeDistinct`, all buffers count as restrict. Returns whether the code relies on that.
bool describeAliasing(llvm::Function& kernel, const binary::KernelInfo& info, bool assumeDistinct);

} // namespace cruller::nvptx
