// Takes debug information as Clang emits it for SPIR.
// Leaves what gdb and lldb read on x86, with the work-item's ids as variables.
#pragma once

#include <llvm/IR/Module.h>

namespace cruller::cpu {

/// `state` is the variable that points to the driver's abi::PlainState.
void adaptDebugInfo(llvm::Module& module, llvm::GlobalVariable& state);

/// Lets the debugger's scripts look the variable up in this module, as an array of bytes.
void exposeToScripts(llvm::GlobalVariable& variable);

} // namespace cruller::cpu
