#pragma once

#include "passes/Primitives.h"

#include <llvm/IR/InstIterator.h>

namespace cruller::passes {

/// `lower` sees each call to a primitive, and may write code before it. Where it returns a value,
/// that takes the call's place.
inline void
replacePrimitives(llvm::Function& function,
                  llvm::function_ref<llvm::Value*(llvm::Instruction&, Primitive)> lower) {
  for (llvm::Instruction& call : llvm::make_early_inc_range(llvm::instructions(function)))
    if (std::optional<Primitive> primitive = primitiveOf(&call))
      if (llvm::Value* value = lower(call, *primitive)) {
        call.replaceAllUsesWith(value);
        call.eraseFromParent();
      }
}

} // namespace cruller::passes
