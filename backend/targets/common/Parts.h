// Divides a program's kernels among threads. LLVM lets only one thread work in a context, so each
// gets a copy of the module, and makes code of its own.
#pragma once

#include "targets/common/Backend.h"

namespace cruller::targets {

struct PartCompiler {
  std::unique_ptr<llvm::TargetMachine> (*createMachine)(const binary::Target&,
                                                        llvm::CodeGenOptLevel);
  /// Makes the code of these kernels, given by their numbers, from a job's module.
  std::string (*compile)(const Job&, llvm::TargetMachine&, llvm::ArrayRef<size_t> kernels);
  /// In instructions of the source. Less does not pay for what each part costs.
  double lightestPart;
};

/// The first part is made from the job's own module. Where there are more, it defines the program's
/// variables as hidden symbols, and the others have them as available externally.
std::vector<std::string> compileInParts(const Job& job, llvm::TargetMachine& machine,
                                        const PartCompiler& compiler);

} // namespace cruller::targets
