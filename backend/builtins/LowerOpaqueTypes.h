// Takes a module with Clang's target extension types for images, samplers and events. Leaves one in
// which a sampler is an i64 of CLK_* flags, and each of the others a global pointer.
#pragma once

#include <llvm/IR/Module.h>

namespace cruller::builtins {

void lowerOpaqueTypes(llvm::Module& module);

} // namespace cruller::builtins
