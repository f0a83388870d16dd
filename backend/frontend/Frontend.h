// Takes OpenCL C. Leaves an unoptimised spir64 module with one function for each kernel.
#pragma once

#include "binary/Request.h"

#include <llvm/IR/Module.h>

#include <memory>

namespace cruller::frontend {

/// Adds Clang's diagnostics and the files that it looked for to `result`. Null after an error.
std::unique_ptr<llvm::Module> compileSource(llvm::LLVMContext& context,
                                            const binary::CompileRequest& request,
                                            const binary::BuildOptions& options,
                                            binary::CompileResult& result);

/// Marks a unit with those of its options that count after linking.
void recordOptions(llvm::Module& module, const binary::BuildOptions& options);

} // namespace cruller::frontend
