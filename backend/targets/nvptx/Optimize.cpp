#include "targets/nvptx/Optimize.h"

#include "passes/OrderShuffles.h"
#include "passes/Primitives.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>

using namespace llvm;

namespace cruller::nvptx {
namespace {

/// The code generator's straight-line strength reduction saves a few instructions on the addresses
/// of unrolled loops. On the long chains of sums in a hash it saves none, and takes as long as all
/// other passes together.
class SkipStrengthReduction final : public OptPassGate {
public:
  explicit SkipStrengthReduction(Module& module) {
    constexpr int mostSums = 300;
    auto isSum = [](Instruction& each) { return each.getOpcode() == Instruction::Add; };
    for (Function& function : module)
      if (count_if(instructions(function), isSum) > mostSums)
        functions_.insert(("function (" + function.getName() + ")").str());
  }

  bool isEnabled() const override { return !functions_.empty(); }
  bool shouldRunPass(StringRef pass, StringRef unit) const override {
    return pass != "slsr" || !functions_.contains(unit);
  }

private:
  StringSet<> functions_;
};

} // namespace

void chooseUnrolling(const Module& module, const binary::ProgramInfo& program) {
  // Far above a CPU's: unrolling is what moves private arrays into a GPU's many registers, and lets
  // the reads of a tile in local memory overlap its arithmetic. LLVM offers it only as an option.
  auto isLocal = [](const GlobalVariable& each) { return each.getAddressSpace() == passes::Local; };
  auto takesLocal = [](const binary::KernelInfo& kernel) {
    return std::ranges::count(kernel.arguments, binary::ArgumentKind::Local,
                              &binary::ArgumentInfo::kind) != 0;
  };
  const bool hasTiles = any_of(module.globals(), isLocal) || any_of(program.kernels, takesLocal);
  if (cl::Option* threshold = cl::getRegisteredOptions()["unroll-threshold"];
      threshold->getNumOccurrences() == 0)
    threshold->addOccurrence(0, threshold->ArgStr, hasTiles ? "8000" : "4000");
}

void optimize(Module& module, TargetMachine& machine) {
  // Each work-item computes on scalars.
  PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.LoopInterleaving = tuning.SLPVectorization = false;
  PassInstrumentationCallbacks callbacks;
  passes::orderShufflesAfterSroa(callbacks);
  PassBuilder builder(&machine, tuning, {}, &callbacks);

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

  // It must last as long as the context, which is never destroyed.
  module.getContext().setOptPassGate(*new SkipStrengthReduction(module));
}

} // namespace cruller::nvptx
