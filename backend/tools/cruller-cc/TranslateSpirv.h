// Runs llvm-spirv as a child process, which inherits the compiler's limits.
#pragma once

#include "binary/Request.h"

#include <llvm/IR/Module.h>

namespace cruller::compiler {

/// Valid IR, as the translator leaves it. Null after an error, which is reported to the context.
std::unique_ptr<llvm::Module> translateSpirv(llvm::LLVMContext& context,
                                             const binary::SpirvModule& spirv);

} // namespace cruller::compiler
