// Links object files into a shared object that names no library.
#pragma once

#include <llvm/IR/LLVMContext.h>
#include <llvm/Target/TargetMachine.h>

#include <string>
#include <vector>

namespace cruller::cpu {

struct SharedObject {
  std::string file;
  /// The functions that no object defines. Calls reach them through binary::importTableSymbol.
  std::vector<std::string> imports;
};

/// Reports errors to the context.
SharedObject linkSharedObject(std::vector<std::string> objects, llvm::LLVMContext& context,
                              llvm::TargetMachine& machine);

} // namespace cruller::cpu
