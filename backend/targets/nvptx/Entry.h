// Takes kernels that call primitives. Leaves PTX entries with the parameters that abi::Grid
// describes, and with special registers and that record in place of the primitives.
#pragma once

#include "binary/Metadata.h"
#include "passes/Primitives.h"
#include "targets/nvptx/ExtraParameters.h"

namespace cruller::nvptx {

/// Consumes the kernel, which nothing calls. The fast form's entry reads its parameter, so only
/// it may use primitives. The plain form's copies that to shared memory, for all functions.
llvm::Function& makeEntry(llvm::Function& kernel, const binary::KernelInfo& info,
                          const ExtraParameters& extra, binary::Form form);

/// Lets the driver use blocks that do not divide dimension 0 of the range.
void skipBeyondRange(llvm::Function& entry);

/// The start of the dynamic shared memory.
llvm::GlobalVariable& dynamicSharedMemory(llvm::Module& module);

/// All but those of sub-groups.
void lowerPrimitives(llvm::Module& module, binary::Form form);

} // namespace cruller::nvptx
