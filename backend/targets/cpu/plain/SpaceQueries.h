// Takes the queries of passes/Spaces.h. Leaves comparisons with the places where the plain form
// keeps local and private memory.
#pragma once

#include <llvm/IR/Module.h>

namespace cruller::cpu {

/// `state` points to the abi::PlainState.
void answerSpaceQueries(llvm::Module& module, llvm::GlobalVariable& state);

} // namespace cruller::cpu
