// Reads a kernel's signature and attributes as Clang emits them, and lays out its argument block.
#pragma once

#include "binary/Metadata.h"

#include <llvm/IR/Function.h>

namespace cruller::frontend {

/// The function attribute of a kernel that was compiled with -cl-denorms-are-zero.
inline constexpr llvm::StringLiteral flushesDenormals = "cruller-flushes-denormals";
/// Clang's, "true" for a kernel whose local size must divide its range.
inline constexpr llvm::StringLiteral uniformGroups = "uniform-work-group-size";

/// Reports an argument that no device can take to the function's context.
binary::KernelInfo describeKernel(const llvm::Function& kernel);

/// Makes a function a kernel. Of its arguments, the name, the base type, the access and capturedAt
/// are kept for describeKernel.
void markAsKernel(llvm::Function& function, binary::KernelRole role,
                  llvm::ArrayRef<binary::ArgumentInfo> arguments);

/// Makes a kernel an ordinary function of the program's own.
void markAsFunction(llvm::Function& kernel);

} // namespace cruller::frontend
