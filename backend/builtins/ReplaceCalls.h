#pragma once

#include <llvm/IR/Instructions.h>

namespace cruller::builtins {

/// `lower` writes code before a call, and returns what stands for its result, if it has one.
inline void replaceCalls(llvm::Function& function,
                         llvm::function_ref<llvm::Value*(llvm::CallInst&)> lower) {
  for (llvm::User* user : llvm::make_early_inc_range(function.users())) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    if (!call || call->getCalledFunction() != &function) continue;
    llvm::Value* result = lower(*call);
    if (!call->use_empty()) call->replaceAllUsesWith(result);
    call->eraseFromParent();
  }
}

} // namespace cruller::builtins
