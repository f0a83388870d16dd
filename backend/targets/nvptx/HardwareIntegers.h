// Takes calls to built-ins with integer results. Leaves the GPU's own instructions for absolute
// differences, dot products of bytes and saturating conversions.
#pragma once

#include <llvm/IR/Module.h>

namespace cruller::nvptx {

/// Before the built-ins are inlined.
void useHardwareIntegers(llvm::Module& module);

} // namespace cruller::nvptx
