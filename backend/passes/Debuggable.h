// What the plain form needs on every target. A function is the user's if it has debug information.
#pragma once

#include <llvm/IR/Module.h>

namespace cruller::passes {

/// Built-ins have no debug information. Inlined, they take the line of their call: so a fault, a
/// watchpoint or a barrier inside one shows in the user's frame. Long arithmetic stays a call.
void inlineBuiltins(llvm::Module& module);

/// Keeps the user's functions, even unused ones: they can be called from the debugger.
void dropUnusedBuiltins(llvm::Module& module);

/// SPIR qualifies each variable's address by its space, with an operation that gdb does not know.
void dropDebugAddressSpaces(llvm::Module& module);

} // namespace cruller::passes
