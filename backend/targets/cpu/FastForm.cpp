#include "targets/cpu/FastForm.h"

#include "passes/Inline.h"
#include "passes/Kernels.h"
#include "passes/Primitives.h"
#include "passes/Simplify.h"
#include "targets/cpu/Machine.h"
#include "targets/cpu/fast/ActiveItems.h"
#include "targets/cpu/fast/Atomics.h"
#include "targets/cpu/fast/CombineVectors.h"
#include "targets/cpu/fast/ExtractWords.h"
#include "targets/cpu/fast/FenceLogic.h"
#include "targets/cpu/fast/Majorities.h"
#include "targets/cpu/fast/MemoryAccess.h"
#include "targets/cpu/fast/NarrowProducts.h"
#include "targets/cpu/fast/Placement.h"
#include "targets/cpu/fast/PrivateMemory.h"
#include "targets/cpu/fast/ShortenChains.h"
#include "targets/cpu/fast/StreamingStores.h"
#include "targets/cpu/fast/SubGroupCode.h"
#include "targets/cpu/fast/TilePlan.h"
#include "vectorizer/transform/Prepare.h"
#include "vectorizer/transform/SplitInductions.h"
#include "vectorizer/transform/WidenMasks.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cruller::cpu {
namespace {

/// In bytes for each work-item. With more, a large tile's private memory would crowd the cache.
constexpr uint64_t muchPrivateMemory = 512;

/// A structure passed by value stays in the argument block, unless the kernel changes its copy.
SmallVector<bool> copyStructureArguments(Function& function) {
  IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  return map_to_vector(function.args(), [&](Argument& argument) {
    Type* type = argument.getParamByValType();
    if (!type) return false;
    Align alignment = argument.getParamAlign().valueOrOne();
    uint64_t size = function.getDataLayout().getTypeAllocSize(type);
    AllocaInst* copy = builder.CreateAlloca(type, nullptr, argument.getName());
    copy->setAlignment(alignment);
    argument.replaceAllUsesWith(copy);
    builder.CreateMemCpy(copy, alignment, &argument, alignment, size);
    argument.removeAttr(Attribute::ByVal);
    argument.addAttr(Attribute::NoAlias);
    argument.addAttr(Attribute::ReadOnly);
    if (size > 0) function.addDereferenceableParamAttr(argument.getArgNo(), size);
    return true;
  });
}

/// Holds within a region, not across barriers: a pointer that was kept in memory over one may come
/// from any argument.
void markUnaliasedArguments(Function& function, const binary::KernelInfo& kernel, bool isRegion) {
  for (auto [argument, info] : zip(function.args(), kernel.arguments))
    if (Type* type = argument.getType();
        type->isPointerTy() && (info.isRestrict || info.kind == binary::ArgumentKind::Local) &&
        (!isRegion || canTraceAddresses(function, type->getPointerAddressSpace())))
      argument.addAttr(Attribute::NoAlias);
}

class KernelCompiler {
public:
  KernelCompiler(Function& function, binary::KernelInfo& kernel, passes::Optimizer& optimizer,
                 vectorizer::VectorUnit unit)
      : function(function), kernel(kernel), optimizer(optimizer), unit(unit), plan{kernel} {}

  void compile(bool vectorizes) {
    optimizeOneWorkItem();
    vectorizer::Vectorizer vectorizer(optimizer, unit, plan.orientation());
    plan.regions = splitAtBarriers(function, plan.storage, optimizer);
    for (Region& region : plan.regions.list) {
      if (plan.regions.list.size() > 1) {
        markUnaliasedArguments(*region.function, kernel, true);
        passes::simplifyMemory(*region.function, optimizer);
      }
      if (plan.orientation().lanes == 0)
        region.activeItems = buildActiveItemCount(*region.function, plan.storage);
      Function& code = *region.function;
      if (limits.holdsSubGroups)
        plan.code.push_back(compileForSubGroups(code, optimizer, vectorizer, limits, plan.storage));
      else if (vectorizes)
        plan.code.push_back(compileRegion(code, optimizer, vectorizer, limits,
                                          !plan.storage.spansGroup && !plan.localSize));
      else
        plan.code.push_back(leaveScalar(code, "it was built with -cl-opt-disable"));
    }
    if (const auto& interior = plan.code.front().interior; interior && version.ignoresGroups)
      markStreamingStores(*interior->function, interior->tile.size());
    describe();
    finish(buildGroupFunction(plan, "__cruller_fast_" + kernel.name));
    kernel.versions.push_back(std::move(version));
  }

private:
  void optimizeOneWorkItem() {
    plan.isIndirect = copyStructureArguments(function);
    plan.storage.spansGroup = hasBarriers(function);
    if (!plan.storage.spansGroup && !hasSubGroupBarriers(function))
      markUnaliasedArguments(function, kernel, false);
    dropMembers(function);
    passes::simplifyKernel(function, kernel, optimizer);
    prepareAtomics(function);

    vectorizer::prepare(function, optimizer);
    vectorizer::BlockOrder order(function);
    if (seesSubGroups(function)) {
      plan.storage.subGroupSize = kernel.subGroupSize;
      plan.storage.spansGroup |= !loopsThatMayWait(order.loops()).empty();
    }
    vectorizer::Shapes shapes(order, vectorizer::Axis::group());
    bool scalarizes = vectorizer::prefersScalarElements(order, shapes);
    vectorizer::splitInductions(order, shapes);
    version.ignoresGroups = !plan.storage.spansGroup && !passes::seesGroups(function, kernel);
    limits = planTiles(order, plan, version.ignoresGroups, unit);

    lowerPrivateMemory(function, plan.storage);
    kernel.privateMemorySize = plan.storage.bytesPerItem();
    if (kernel.privateMemorySize > muchPrivateMemory) {
      limits.rows = 1;
      if (!limits.holdsSubGroups) limits.width = std::min(limits.width, unit.lanes);
    }
    if (scalarizes || !plan.storage.arrays.empty()) {
      if (scalarizes) optimizer.run(function, "scalarizer");
      // Were an array's stride first worked out in a divergent loop, it would vary behind that.
      if (!plan.storage.arrays.empty()) optimizer.run(function, "loop-mssa(licm)");
      optimizer.run(function, "early-cse,instcombine<no-verify-fixpoint>,simplifycfg");
      vectorizer::prepare(function, optimizer);
    }
  }

  void describe() {
    version.vectorised = true;
    for (auto [number, code] : enumerate(plan.code)) {
      std::string prefix = plan.code.size() > 1 ? formatv("region {0}: ", number + 1).str() : "";
      vectorizer::Tile tile = code.tile();
      uint64_t &width = version.tile[plan.orientation().lanes],
               &height = version.tile[plan.orientation().rows];
      width = std::max<uint64_t>(width, tile.width());
      height = std::max<uint64_t>(height, tile.rows);
      for (const auto* widened : {&code.interior, &code.general})
        version.followsPointers |=
            *widened && (*widened)->bufferLimits.of(vectorizer::BufferLimits::anyObject);
      if (!code.usual()) {
        version.vectorised &= code.hasVectorLoops;
        prefix += code.hasVectorLoops ? "vectorised along its loops: " : "not vectorised: ";
        version.remarks.push_back(prefix + code.obstacle);
        continue;
      }
      version.remarks.push_back(formatv("{0}{1} lanes along dimension {2}, interleaved {3} by {4}",
                                        prefix, tile.lanes, plan.orientation().lanes, tile.chunks,
                                        tile.rows));
      for (const std::string& remark : code.usual()->remarks)
        version.remarks.push_back(prefix + remark);
    }
  }

  void finish(Function& group) {
    optimizer.run(group, "adce,sroa,early-cse<memssa>,simplifycfg");
    combineVectors(group, optimizer);
    // What is hoisted out of a loop of one or two tiles only spills.
    bool hasLongRows = version.ignoresGroups || (plan.isOneDimensional && plan.code.size() == 1);
    optimizer.run(group, hasLongRows ? "loop-mssa(licm),simplifycfg,adce" : "simplifycfg,adce");
    kernel.localMemorySize = std::max(kernel.localMemorySize, placeLocalVariables(group));
    placeScratchArrays(group, plan, version);
    answerSpaceQueries(group, version);
    unmaskOwnMemory(group);
    skipIdleUpdates(group);
    lowerStreamingStores(group);
    if (!unit.hasMaskRegisters) {
      chainMajorities(group);
      vectorizer::widenMasks(group);
    }
    version.symbol = group.getName();
  }

  Function& function;
  binary::KernelInfo& kernel;
  passes::Optimizer& optimizer;
  vectorizer::VectorUnit unit;
  KernelPlan plan;
  vectorizer::TileLimits limits;
  binary::KernelVersion version;
};

/// Leaves only the group functions, what they still call, and the variables that outlive a launch.
void dropUnused(Module& module, ArrayRef<StringRef> symbols) {
  for (Function& function : module)
    if (!function.isDeclaration()) function.setLinkage(Function::InternalLinkage);
  for (StringRef symbol : symbols)
    module.getFunction(symbol)->setLinkage(Function::ExternalLinkage);
  for (GlobalVariable& variable : module.globals())
    if (variable.getAddressSpace() == passes::Local && !variable.isDeclaration())
      variable.setLinkage(GlobalValue::InternalLinkage);
  ModuleAnalysisManager none;
  GlobalDCEPass().run(module, none);
}

} // namespace

void buildFastForm(Module& module, TargetMachine& machine, std::span<binary::KernelInfo> kernels,
                   ArrayRef<size_t> chosen, bool vectorizes) {
  const std::vector<Function*> functions = passes::kernelsOf(module);
  const vectorizer::VectorUnit unit = vectorUnitOf(machine);
  passes::Optimizer optimizer(machine);
  passes::Inliner inliner(optimizer);
  for (size_t i : chosen) inliner.flatten(*functions[i]);

  SmallVector<StringRef> symbols;
  for (size_t i : chosen) {
    // Another kernel may still call this one.
    ValueToValueMapTy copies;
    Function* own = functions[i]->use_empty() ? functions[i] : CloneFunction(functions[i], copies);
    KernelCompiler(*own, kernels[i], optimizer, unit).compile(vectorizes);
    symbols.push_back(kernels[i].versions.back().symbol);
  }

  dropUnused(module, symbols);
  for (Function& function : module) {
    if (function.hasInternalLinkage() && !function.hasFnAttribute(Attribute::Cold))
      passes::simplifyMemory(function, optimizer);
    allowUnalignedBuffers(function);
    narrowProducts(function);
    extractWords(function);
    shortenChains(function);
    if (unit.hasMaskRegisters) fenceLogic(function);
  }
}

} // namespace cruller::cpu
