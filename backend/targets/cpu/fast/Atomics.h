// Takes atomic loads and stores. Leaves volatile ones between fences, which can be widened: x86
// never tears an aligned element of a vector, and one fence then serves all lanes.
#pragma once

#include <llvm/IR/Function.h>

namespace cruller::cpu {

void expandAtomicAccesses(llvm::Function& function);

} // namespace cruller::cpu
