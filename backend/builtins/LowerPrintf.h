// Takes calls to printf. Leaves calls to internal functions that append an abi::PrintfRecord to
// the launch's buffer.
#pragma once

#include <llvm/IR/Module.h>

#include <string>
#include <vector>

namespace cruller::builtins {

/// Returns the formats, by their ids.
std::vector<std::string> lowerPrintf(llvm::Module& module);

} // namespace cruller::builtins
