#include "targets/nvptx/Executable.h"

#include "passes/CallGraph.h"
#include "passes/Debuggable.h"
#include "passes/GuardDivision.h"
#include "passes/Inline.h"
#include "passes/Kernels.h"
#include "passes/Simplify.h"
#include "targets/common/CodeGeneration.h"
#include "targets/nvptx/AddressSpaces.h"
#include "targets/nvptx/Atomics.h"
#include "targets/nvptx/DebugInfo.h"
#include "targets/nvptx/EarlyLoads.h"
#include "targets/nvptx/Entry.h"
#include "targets/nvptx/GenericPointers.h"
#include "targets/nvptx/HardwareIntegers.h"
#include "targets/nvptx/HardwareMath.h"
#include "targets/nvptx/Images.h"
#include "targets/nvptx/JoinStores.h"
#include "targets/nvptx/Machine.h"
#include "targets/nvptx/MemoryFacts.h"
#include "targets/nvptx/Optimize.h"
#include "targets/nvptx/Reciprocals.h"
#include "targets/nvptx/Textures.h"
#include "targets/nvptx/Warps.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;
using cruller::binary::Form;

namespace cruller::nvptx {
namespace {

uint64_t localMemorySize(Function& kernel) {
  SetVector<GlobalVariable*> variables;
  for (Function* function : passes::reachableFrom(kernel))
    variables.insert_range(passes::localVariablesOf(*function));
  uint64_t size = 0;
  for (GlobalVariable* variable : variables)
    size = alignTo(size, variable->getAlign().valueOrOne()) +
           kernel.getDataLayout().getTypeAllocSize(variable->getValueType());
  return size;
}

uint64_t privateMemorySize(Function& entry) {
  uint64_t size = 0;
  for (Instruction& instruction : entry.getEntryBlock())
    if (auto* variable = dyn_cast<AllocaInst>(&instruction))
      size += variable->getAllocationSize(entry.getDataLayout()).value_or(TypeSize::getZero());
  return size;
}

/// A kernel that another still calls stays, as an ordinary function.
Function& ownCopy(Function& kernel) {
  kernel.setLinkage(GlobalValue::InternalLinkage);
  kernel.setName(kernel.getName() + "$called");
  ValueToValueMapTy copies;
  return kernel.use_empty() ? kernel : *CloneFunction(&kernel, copies);
}

void addEntry(Function& function, binary::KernelInfo& kernel, binary::KernelVersion version,
              const ExtraParameters& extra) {
  if (kernel.flushesDenormals)
    function.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
  kernel.localMemorySize = localMemorySize(function);
  Function& entry = makeEntry(function, kernel, extra, version.form);
  if (version.ignoresGroups) skipBeyondRange(entry);
  version.symbol = entry.getName();
  kernel.versions.push_back(std::move(version));
}

void dropUnused(Module& module) {
  ModuleAnalysisManager none;
  GlobalDCEPass().run(module, none);
}

void lower(const targets::Job& job, Form form) {
  for (Function& function : job.module) {
    lowerAtomics(function);
    lowerSubGroups(function);
  }
  lowerPrimitives(job.module, form);
  remapAddressSpaces(job.module);
  for (Function& function : make_early_inc_range(job.module))
    lowerGenericPointers(function, reservesSharedZero(job.info.target));
}

void buildFastForm(const targets::Job& job, TargetMachine& machine) {
  Module& module = job.module;
  StripDebugInfo(module);
  std::vector<Function*> functions = passes::kernelsOf(module);
  passes::Optimizer optimizer(machine);
  // The driver's second build, for launches that break the assumptions, would have variables of its
  // own.
  const bool mayAssume = !job.general && job.info.globalVariableSize == 0;
  TextureReads textureReads;
  if (mayAssume) textureReads.hold(module);
  passes::Inliner inliner(optimizer);
  for (Function* function : functions) inliner.flatten(*function);

  for (auto [function, kernel] : zip_equal(functions, job.info.kernels)) {
    Function& own = ownCopy(*function);
    passes::simplifyIds(own, kernel, optimizer);
    versionByImageLayout(own, kernel);
    binary::KernelVersion version{.ignoresGroups =
                                      !kernel.requiredLocalSize && !passes::seesGroups(own, kernel),
                                  .needsDistinctBuffers = describeAliasing(own, kernel, mayAssume)};
    joinStores(own);
    loadEarly(own, optimizer);

    ExtraParameters extra(kernel);
    version.passedImages = passDescriptors(own, kernel, extra);
    version.textures = textureReads.useTextures(own, extra);
    version.divisors = useReciprocals(own, extra);
    addEntry(own, kernel, std::move(version), extra);
  }
  textureReads.release();
  dropUnused(module);
  lower(job, Form::Fast);
  optimize(module, machine);
}

void buildPlainForm(const targets::Job& job) {
  Module& module = job.module;
  for (Function& function : module) passes::guardDivision(function);
  passes::inlineBuiltins(module);
  for (auto [function, kernel] : zip_equal(passes::kernelsOf(module), job.info.kernels))
    addEntry(ownCopy(*function), kernel, {.form = Form::Plain}, ExtraParameters(kernel));
  passes::dropUnusedBuiltins(module);
  adaptDebugInfo(module);
  lower(job, Form::Plain);
}

} // namespace

std::string buildExecutable(const targets::Job& job) {
  Module& module = job.module;
  bool debug = job.info.debug;
  auto machine =
      createMachine(job.info.target, debug ? CodeGenOptLevel::None : CodeGenOptLevel::Aggressive);
  targets::retarget(module, *machine);
  job.checkpoint("retargeted", module, nullptr);

  useHardwareFunctions(module);
  useHardwareIntegers(module);
  narrowLocalFences(module);
  for (Function& function : module) compareAsGeneric(function);
  adaptImageFunctions(module);
  debug ? buildPlainForm(job) : buildFastForm(job, *machine);
  useHardwareDivision(module);
  for (binary::KernelInfo& kernel : job.info.kernels)
    kernel.privateMemorySize = privateMemorySize(*module.getFunction(kernel.versions[0].symbol));

  job.checkpoint(debug ? "plain" : "fast", module, machine.get());
  std::string ptx = targets::generateCode(module, *machine, CodeGenFileType::AssemblyFile);
  job.checkpoint("linked", module, nullptr);
  return ptx;
}

} // namespace cruller::nvptx
