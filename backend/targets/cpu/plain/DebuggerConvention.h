// Takes functions that pass vectors and structs as SPIR does.
// Leaves ones that pass them where gdb looks, so that `finish` and `print f(v)` show the truth.
#pragma once

#include <llvm/IR/Module.h>

namespace cruller::cpu {

/// Changes the functions that have debug information, but no kernel.
void adoptDebuggerConvention(llvm::Module& module);

} // namespace cruller::cpu
