// Empty stand-ins for the parts of Debian's LLVM that Clang and lld name but kernels never need.
// They keep those parts, and the time that their constructors take, out of the program.
#include <llvm/Plugins/PassPlugin.h>

llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "", [](llvm::PassBuilder&) {}};
}

/// The linker makes this the initialiser of every target that is not ours.
extern "C" void crullerSkipTarget() {}
