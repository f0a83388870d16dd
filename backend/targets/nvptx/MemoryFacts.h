// Takes code that allows for any memory. Leaves it saying what holds on a GPU: which buffers are
// apart, which never change, and how they are aligned.
#pragma once

#include "binary/Metadata.h"

#include <llvm/IR/Function.h>

namespace cruller::nvptx {

/// Of a flattened kernel. With `mayAssume`, buffers count as restrict and as aligned to
/// abi::memoryAlignment. Returns whether the code relies on that.
bool describeAliasing(llvm::Function& kernel, const binary::KernelInfo& info, bool mayAssume);

} // namespace cruller::nvptx
