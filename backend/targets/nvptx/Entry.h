// Takes kernels that call primitives. Leaves PTX entries with the parameters that abi::Grid
// describes, and with special registers and that record in place of the primitives.
#pragma once

#include "binary/Metadata.h"
#include "passes/Primitives.h"

namespace cruller::nvptx {

/// Consumes the kernel, which nothing calls. The fast form's entry reads its parameter, so only
/// it may use primitives. The plain form's copies that to shared memory, for all functions.
llvm::Function& makeEntry(llvm::Function& kernel, const binary::KernelInfo& info,
                          binary::Form form);

/// Lets the driver use blocks that do not divide dimension 0 of the range.
void skipBeyondRange(llvm::Function& kernel);

/// The start of the dynamic shared memory.
llvm::GlobalVariable& dynamicSharedMemory(llvm::Module& module);

/// Also narrows the scopes of atomics and fences, from the whole system to the device or the group.
void lowerPrimitives(llvm::Module& module, binary::Form form);

} // namespace cruller::nvptx
