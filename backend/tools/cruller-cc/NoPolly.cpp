// Debian's LLVM names the Polly optimiser as a built-in plug-in. Defining its entry point here
// keeps Polly, and the time that its constructors take, out of the program.
#include <llvm/Plugins/PassPlugin.h>

llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "", [](llvm::PassBuilder&) {}};
}
