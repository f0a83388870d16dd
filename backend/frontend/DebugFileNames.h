// Takes debug information that names the files as Clang saw them. Leaves the absolute paths at
// which a debugger finds them.
#pragma once

#include "binary/Request.h"

#include <llvm/IR/Module.h>

namespace cruller::frontend {

/// Returns the path of the source itself.
std::string nameDebugFiles(llvm::Module& module, const binary::CompileRequest& request);

} // namespace cruller::frontend
