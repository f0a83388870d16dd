// Takes scalar `(a ^ b) ^ c` of which `a` or `b` is ready last, as in the rounds of a Feistel
// cipher. Leaves the other two combined first, while the late one is still on its way.
#pragma once

#include <llvm/IR/Function.h>

namespace cruller::cpu {

/// Must follow all optimisation, which could undo it.
void shortenChains(llvm::Function& function);

} // namespace cruller::cpu
