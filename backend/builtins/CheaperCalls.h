// Takes calls to built-ins. Leaves cheaper code where a call's constant arguments allow it.
#pragma once

#include <llvm/IR/Module.h>

namespace cruller::builtins {

void useCheaperCalls(llvm::Module& module);

} // namespace cruller::builtins
