// Stands in for parts that are still being written. Delete with the last of them.
#include "builtins/Builtins.h"
#include "targets/cpu/FastForm.h"

namespace cruller {
[[gnu::weak]] std::vector<std::string> builtins::linkBuiltins(llvm::Module&) { return {}; }
[[gnu::weak]] void cpu::buildFastForm(llvm::Module&, llvm::TargetMachine&,
                                      std::span<llvm::Function* const>,
                                      std::span<binary::KernelInfo>) {}
} // namespace cruller
