// Last changes to loads and stores, which rest on how the runtime lays memory out. They follow all
// optimisation, since LLVM must not reason from them.
#pragma once

#include <llvm/IR/Function.h>

namespace cruller::cpu {

/// Buffers that use the host's memory are often aligned less than their vector types, so no
/// instruction may insist on it.
void allowUnalignedBuffers(llvm::Function& function);

/// Local and scratch memory belong to one thread and have room around them, so a masked move there
/// may as well read all lanes and write the others back.
void unmaskOwnMemory(llvm::Function& function);

} // namespace cruller::cpu
