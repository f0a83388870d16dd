// Takes SPIR's address spaces. Leaves NVPTX's: generic joins private as 0, and constant becomes
// global, since the driver cannot bind a buffer to the constant bank.
#pragma once

#include <llvm/IR/Module.h>

namespace cruller::nvptx {

/// Replaces the functions and variables whose types change by others of the same names.
void remapAddressSpaces(llvm::Module& module);

} // namespace cruller::nvptx
