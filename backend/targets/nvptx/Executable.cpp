#include "targets/nvptx/Executable.h"

#include "passes/CallGraph.h"
#include "passes/Debuggable.h"
#include "passes/GuardDivision.h"
#include "passes/Inline.h"
#include "passes/Kernels.h"
#include "passes/Simplify.h"
#include "targets/common/CodeGeneration.h"
#include "targets/common/Parts.h"
#include "targets/nvptx/AddressSpaces.h"
#include "targets/nvptx/Atomics.h"
#include "targets/nvptx/DebugInfo.h"
#include "targets/nvptx/DoubleConstants.h"
#include "targets/nvptx/EarlyLoads.h"
#include "targets/nvptx/Entry.h"
#include "targets/nvptx/GenericPointers.h"
#include "targets/nvptx/HardwareIntegers.h"
#include "targets/nvptx/HardwareMath.h"
#include "targets/nvptx/Images.h"
#include "targets/nvptx/JoinStores.h"
#include "targets/nvptx/LocalNull.h"
#include "targets/nvptx/Machine.h"
#include "targets/nvptx/MemoryFacts.h"
#include "targets/nvptx/Optimize.h"
#include "targets/nvptx/Reciprocals.h"
#include "targets/nvptx/Textures.h"
#include "targets/nvptx/Warps.h"

#include <llvm/ADT/StringExtras.h>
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
  for (Function& function : job.module) askGpuForSpaces(function);
  keepLocalNullApart(job.module, reservesSharedZero(job.info.target));
}

std::string generatePtx(StringRef stage, const targets::Job& job, TargetMachine& machine,
                        ArrayRef<size_t> kernels) {
  useHardwareDivision(job.module);
  for (size_t index : kernels) {
    binary::KernelInfo& kernel = job.info.kernels[index];
    kernel.privateMemorySize =
        privateMemorySize(*job.module.getFunction(kernel.versions[0].symbol));
  }
  job.checkpoint(stage, job.module, &machine);
  return targets::generateCode(job.module, machine, CodeGenFileType::AssemblyFile);
}

/// Whether a program may be loaded as several modules, each with its own copy of the variables.
bool hasOnlyConstants(const targets::Job& job) { return job.info.globalVariableSize == 0; }

std::string fastPtx(const targets::Job& job, TargetMachine& machine, ArrayRef<size_t> kernels) {
  Module& module = job.module;
  const std::vector<Function*> functions = passes::kernelsOf(module);
  for (Function* function : functions) function->setLinkage(GlobalValue::InternalLinkage);
  for (GlobalVariable& variable : module.globals())
    if (variable.hasHiddenVisibility()) variable.setLinkage(GlobalValue::InternalLinkage);

  passes::Optimizer optimizer(machine);
  // The driver makes a second module for launches that break the assumptions.
  const bool mayAssume = !job.general && hasOnlyConstants(job);
  TextureReads textureReads;
  if (mayAssume) textureReads.hold(module);
  passes::Inliner inliner(optimizer);
  for (size_t index : kernels) inliner.flatten(*functions[index]);

  for (size_t index : kernels) {
    binary::KernelInfo& kernel = job.info.kernels[index];
    Function& own = ownCopy(*functions[index]);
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
  poolDoubleConstants(module);
  return generatePtx("fast", job, machine, kernels);
}

std::string buildFastForm(targets::Job job, TargetMachine& machine) {
  StripDebugInfo(job.module);
  chooseUnrolling(job.module, job.info);
  if (!hasOnlyConstants(job)) job.threads = 1;
  // Each part is also assembled and loaded by itself.
  const std::vector<std::string> parts = targets::compileInParts(
      job, machine, {.createMachine = createMachine, .compile = fastPtx, .lightestPart = 1000});
  return join(parts, StringRef("\0", 1));
}

std::string buildPlainForm(const targets::Job& job, TargetMachine& machine) {
  Module& module = job.module;
  for (Function& function : module) passes::guardDivision(function);
  passes::inlineBuiltins(module);
  for (auto [function, kernel] : zip_equal(passes::kernelsOf(module), job.info.kernels))
    addEntry(ownCopy(*function), kernel, {.form = Form::Plain}, ExtraParameters(kernel));
  passes::dropUnusedBuiltins(module);
  adaptDebugInfo(module);
  lower(job, Form::Plain);
  return generatePtx("plain", job, machine, to_vector(seq(job.info.kernels.size())));
}

} // namespace

std::string buildExecutable(const targets::Job& job) {
  Module& module = job.module;
  const bool debug = job.info.debug;
  auto machine =
      createMachine(job.info.target, debug ? CodeGenOptLevel::None : CodeGenOptLevel::Aggressive);
  targets::retarget(module, *machine);
  job.checkpoint("retargeted", module, nullptr);

  useHardwareFunctions(module);
  useHardwareIntegers(module);
  narrowLocalFences(module);
  for (Function& function : module) compareAsGeneric(function);
  adaptImageFunctions(module);
  std::string ptx = debug ? buildPlainForm(job, *machine) : buildFastForm(job, *machine);
  job.checkpoint("linked", module, nullptr);
  return ptx;
}

} // namespace cruller::nvptx
