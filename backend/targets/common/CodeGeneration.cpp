#include "targets/common/CodeGeneration.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LegacyPassManager.h>

using namespace llvm;

namespace cruller::targets {

void retarget(Module& module, const TargetMachine& machine) {
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  for (Function& function : module) {
    function.setCallingConv(CallingConv::C);
    for (Instruction& instruction : instructions(function))
      if (auto* call = dyn_cast<CallBase>(&instruction)) call->setCallingConv(CallingConv::C);
  }
}

std::string generateCode(Module& module, TargetMachine& machine, CodeGenFileType type) {
  // The runtime offers no C library for the code generator to turn operations into.
  TargetLibraryInfoImpl library(machine.getTargetTriple());
  library.disableAllFunctions();

  SmallString<0> code;
  raw_svector_ostream stream(code);
  legacy::PassManager passes;
  passes.add(new TargetLibraryInfoWrapperPass(library));
  if (machine.addPassesToEmitFile(passes, stream, nullptr, type))
    reportFatalInternalError("the target cannot emit this type of file");
  passes.run(module);
  return std::string(code);
}

} // namespace cruller::targets
