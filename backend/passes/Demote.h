// Takes a function with new edges, by which a use can be reached without its definition. Leaves
// such values in variables.
#pragma once

#include <llvm/IR/Function.h>

namespace cruller::passes {

void demoteBypassedValues(llvm::Function& function);

} // namespace cruller::passes
