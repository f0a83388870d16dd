// Takes a module as llvm-spirv writes it. Leaves one like those that the front end makes of source.
#pragma once

#include "binary/Request.h"

#include <llvm/IR/Module.h>

namespace cruller::frontend {

void adoptSpirv(llvm::Module& module, const binary::BuildOptions& options);

} // namespace cruller::frontend
