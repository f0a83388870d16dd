#include "targets/nvptx/Optimize.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>

using namespace llvm;

namespace cruller::nvptx {

void optimize(Module& module, TargetMachine& machine) {
  // Far above a CPU's: unrolling is what moves private arrays into a GPU's many registers. LLVM
  // offers it only as an option.
  if (cl::Option* threshold = cl::getRegisteredOptions()["unroll-threshold"];
      threshold->getNumOccurrences() == 0)
    threshold->addOccurrence(0, threshold->ArgStr, "4000");

  // Each work-item computes on scalars.
  PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.LoopInterleaving = tuning.SLPVectorization = false;
  PassBuilder builder(&machine, tuning);

  TargetLibraryInfoImpl library(machine.getTargetTriple());
  library.disableAllFunctions();
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  functions.registerPass([&] { return TargetLibraryAnalysis(library); });
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  builder.buildPerModuleDefaultPipeline(OptimizationLevel::O3).run(module, modules);
}

} // namespace cruller::nvptx
