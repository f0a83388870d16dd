// The steps from IR to machine code that are the same on every target.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <string>

namespace cruller::targets {

/// Gives a spir64 module the machine's triple and layout, and the C calling convention. Types keep
/// their sizes, since every target aligns scalars and vectors to their size as SPIR does.
void retarget(llvm::Module& module, const llvm::TargetMachine& machine);

/// Consumes the module's functions. Reports errors to its context.
std::string generateCode(llvm::Module& module, llvm::TargetMachine& machine,
                         llvm::CodeGenFileType type);

} // namespace cruller::targets
