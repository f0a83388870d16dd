// Reads a kernel's signature and attributes as Clang emits them, and lays out its argument block.
#pragma once

#include "binary/Metadata.h"

#include <llvm/IR/Function.h>

namespace cruller::frontend {

/// The function attribute of a kernel that was compiled with -cl-denorms-are-zero.
inline constexpr llvm::StringLiteral flushesDenormals = "cruller-flushes-denormals";

/// Reports an argument that no device can take to the function's context.
binary::KernelInfo describeKernel(const llvm::Function& kernel);

} // namespace cruller::frontend
