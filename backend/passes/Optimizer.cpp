#include "passes/Optimizer.h"

#include "passes/OrderShuffles.h"
#include "passes/Primitives.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Passes/PassBuilder.h>

using namespace llvm;

namespace cruller::passes {
namespace {

/// Named address spaces are disjoint, and nothing writes to constant memory.
class AddressSpaceAliases : public AnalysisInfoMixin<AddressSpaceAliases> {
public:
  struct Result : AAResultBase {
    bool invalidate(Function&, const PreservedAnalyses&, FunctionAnalysisManager::Invalidator&) {
      return false;
    }

    AliasResult alias(const MemoryLocation& a, const MemoryLocation& b, AAQueryInfo&,
                      const Instruction*) {
      bool disjoint = spaceOf(a) != spaceOf(b) && spaceOf(a) != Generic && spaceOf(b) != Generic;
      return disjoint ? AliasResult::NoAlias : AliasResult::MayAlias;
    }

    ModRefInfo getModRefInfoMask(const MemoryLocation& location, AAQueryInfo&, bool) {
      return spaceOf(location) == AddressSpace::Constant ? ModRefInfo::NoModRef
                                                         : ModRefInfo::ModRef;
    }

    static unsigned spaceOf(const MemoryLocation& location) {
      return location.Ptr->getType()->getPointerAddressSpace();
    }
  };

  Result run(Function&, FunctionAnalysisManager&) { return Result(); }

  static inline AnalysisKey Key;
};

} // namespace

struct Optimizer::State {
  explicit State(TargetMachine& machine) : builder(&machine, {}, {}, &callbacks) {}

  PassInstrumentationCallbacks callbacks;
  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  StringMap<FunctionPassManager> pipelines;
};

Optimizer::Optimizer(TargetMachine& machine) : state(new State(machine)) {
  orderShufflesAfterSroa(state->callbacks);
  // Type-based alias analysis is left out. Kernels pun types through pointers all the time, GPU
  // compilers let them, and the plain form must compute the same.
  state->functions.registerPass([] { return AddressSpaceAliases(); });
  state->functions.registerPass([] {
    AAManager aliases;
    aliases.registerFunctionAnalysis<AddressSpaceAliases>();
    aliases.registerFunctionAnalysis<BasicAA>();
    aliases.registerFunctionAnalysis<ScopedNoAliasAA>();
    return aliases;
  });
  // There is no C library behind a kernel.
  state->functions.registerPass([&] {
    TargetLibraryInfoImpl library(machine.getTargetTriple());
    library.disableAllFunctions();
    return TargetLibraryAnalysis(library);
  });

  state->builder.registerModuleAnalyses(state->modules);
  state->builder.registerFunctionAnalyses(state->functions);
  state->builder.registerLoopAnalyses(state->loops);
  state->builder.crossRegisterProxies(state->loops, state->functions, state->components,
                                      state->modules);
}

Optimizer::~Optimizer() = default;

void Optimizer::run(Function& function, StringRef pipeline) {
  auto [entry, isNew] = state->pipelines.try_emplace(pipeline);
  if (isNew) cantFail(state->builder.parsePassPipeline(entry->second, pipeline));
  entry->second.run(function, analyses());
  analyses();
}

// Our own transforms change functions behind the managers' backs, so nothing is kept.
FunctionAnalysisManager& Optimizer::analyses() {
  state->loops.clear();
  state->functions.clear();
  return state->functions;
}

} // namespace cruller::passes
