// How a build fails: any stage reports errors to the LLVM context, and the next check ends it.
#pragma once

#include <llvm/IR/Module.h>

namespace cruller::targets {

/// The errors have been reported.
struct BuildFailed {};

/// Only errors are passed on: LLVM's warnings and remarks are about IR that the user never wrote.
void onError(llvm::LLVMContext& context, std::function<void(const std::string&)> report);

void stopAfterError(const llvm::LLVMContext& context);

/// Before code generation, which would silently turn broken IR into wrong code.
void verify(llvm::StringRef stage, const llvm::Module& module);

} // namespace cruller::targets
