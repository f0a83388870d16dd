// Takes any function. Leaves one that the analyses accept: reducible, with two-way branches, one
// return, loops in simplified and LCSSA form, and none of the hints that speak of one work-item.
#pragma once

#include "passes/Optimizer.h"

namespace cruller::vectorizer {

void prepare(llvm::Function& function, passes::Optimizer& optimizer);

} // namespace cruller::vectorizer
