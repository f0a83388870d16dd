// Takes a flattened kernel, whose one argument is its abi::checked::Item.
// Leaves one in which an object travels with each pointer and a shadow with each value, and which
// goes through the runtime's hooks for each access that is not right on its face.
#pragma once

#include "checker/Flatten.h"
#include "checker/Provenance.h"

namespace cruller::checker {

/// `driver` is the index of the variable that stands for the driver's memory.
void instrument(llvm::Function& entry, const Flattener& flattener, Tables& tables,
                const Roots& roots, unsigned driver);

} // namespace cruller::checker
