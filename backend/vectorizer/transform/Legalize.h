// Takes a function that must be vectorised, whatever that costs. Leaves it without the instructions
// that LLVM's optimisations make and widening cannot take.
#pragma once

#include "passes/Optimizer.h"

namespace cruller::vectorizer {

void legalize(llvm::Function& function, passes::Optimizer& optimizer);

} // namespace cruller::vectorizer
