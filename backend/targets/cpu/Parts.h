// Divides a program's kernels among threads. LLVM lets only one thread work in a context, so each
// gets a copy of the module, and makes an object file of its own.
#pragma once

#include "targets/common/Backend.h"

namespace cruller::cpu {

/// Makes the object file of these kernels, given by their numbers, from a job's module.
using PartCompiler = llvm::function_ref<std::string(const targets::Job&, llvm::TargetMachine&,
                                                    llvm::ArrayRef<size_t> kernels)>;

/// The first object is made from the job's own module, and defines the program's variables.
std::vector<std::string> compileInParts(const targets::Job& job, llvm::TargetMachine& machine,
                                        PartCompiler compile);

} // namespace cruller::cpu
