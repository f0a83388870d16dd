// Takes vector products of 16-bit values in 64-bit elements. Leaves them in 32-bit elements.
// That is faster, and LLVM 22 miscompiles the wide form: it turns the product's high bits into a
// `pmulhw` and a shift by more than 16, which it then drops (llvm-project issue 218844).
#pragma once

#include <llvm/IR/Function.h>

namespace cruller::cpu {

/// Must follow all optimisation, which could undo it.
void narrowProducts(llvm::Function& function);

} // namespace cruller::cpu
