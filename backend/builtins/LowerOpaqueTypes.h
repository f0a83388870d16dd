// Takes a module with Clang's target extension types. Leaves one in which a sampler is an i64 of
// CLK_* flags, an image or a pipe a global pointer, and a handle a private pointer to nothing.
#pragma once

#include <llvm/IR/Module.h>

namespace cruller::builtins {

/// Whether the target extension type of this name is that of an event, a queue or a reservation.
bool isHandleType(llvm::StringRef name);

void lowerOpaqueTypes(llvm::Module& module);

} // namespace cruller::builtins
