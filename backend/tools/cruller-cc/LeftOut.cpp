// Empty stand-ins for the parts of Debian's LLVM that Clang and lld name but kernels never need.
// They keep those parts, and the time that their constructors take, out of the program.
#include <llvm/Plugins/PassPlugin.h>

llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "", [](llvm::PassBuilder&) {}};
}

#define LEAVE_OUT(target)                                                                          \
  void LLVMInitialize##target##TargetInfo() {}                                                     \
  void LLVMInitialize##target##Target() {}                                                         \
  void LLVMInitialize##target##TargetMC() {}                                                       \
  void LLVMInitialize##target##AsmPrinter() {}                                                     \
  void LLVMInitialize##target##AsmParser() {}

extern "C" {
#include "OtherTargets.inc"
}
