// LLVM's standard pipeline is not used. Jump threading and partial redundancy elimination copy
// code into the arms of branches, which lanes that diverge then run twice; and it takes longer.

#include "passes/Simplify.h"

#include "cruller/Launch.h"
#include "passes/Primitives.h"
#include "passes/Spaces.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::passes {
namespace {

/// In instructions, once unrolled.
constexpr uint64_t largestUnrolledLoop = 8000;
constexpr unsigned mostUnrolledIterations = 128;
constexpr unsigned mostUnrollRounds = 3;
constexpr uint64_t registerCount = 32;

std::optional<ConstantRange> rangeOf(const Instruction& call, const binary::KernelInfo& kernel) {
  std::optional<Primitive> primitive = primitiveOf(&call);
  if (!primitive) return std::nullopt;
  auto between = [&](uint64_t least, uint64_t most) {
    unsigned bits = call.getType()->getIntegerBitWidth();
    return ConstantRange(APInt(bits, least), APInt(bits, most + 1));
  };
  const auto& required = kernel.requiredLocalSize;
  auto largest = [&] { return required ? (*required)[dimensionOf(&call)] : abi::maxWorkGroupSize; };
  switch (*primitive) {
  case Primitive::LocalId: return between(0, largest() - 1);
  case Primitive::LocalSize:
    return between(required && kernel.uniformGroups ? largest() : 1, largest());
  case Primitive::EnqueuedLocalSize: return between(required ? largest() : 1, largest());
  case Primitive::MaxSubGroupSize: return between(kernel.subGroupSize, kernel.subGroupSize);
  case Primitive::SubGroupLocalId: return between(0, kernel.subGroupSize - 1);
  case Primitive::SubGroupSize: return between(1, kernel.subGroupSize);
  case Primitive::SubGroupId: return between(0, abi::maxWorkGroupSize / kernel.subGroupSize - 1);
  default: return std::nullopt;
  }
}

void describeIds(Function& function, const binary::KernelInfo& kernel) {
  for (Instruction& call : make_early_inc_range(instructions(function))) {
    std::optional<ConstantRange> range = rangeOf(call, kernel);
    if (!range) continue;
    if (const APInt* only = range->getSingleElement()) {
      call.replaceAllUsesWith(ConstantInt::get(call.getType(), *only));
      call.eraseFromParent();
    } else {
      cast<CallInst>(call).addRangeRetAttr(*range);
    }
  }
}

/// Kernels ported from CUDA spell the global id out. With it restored they may not need groups at
/// all.
void restoreGlobalIds(Function& function, bool uniformGroups) {
  auto isFullSize = [&](const Value* size) {
    return primitiveOf(size) == Primitive::EnqueuedLocalSize ||
           (uniformGroups && primitiveOf(size) == Primitive::LocalSize);
  };
  for (Instruction& sum : make_early_inc_range(instructions(function))) {
    Value *group, *size, *local;
    if (!match(&sum, m_c_Add(m_Mul(m_TruncOrSelf(m_Value(group)), m_TruncOrSelf(m_Value(size))),
                             m_TruncOrSelf(m_Value(local)))))
      continue;
    if (primitiveOf(size) == Primitive::GroupId) std::swap(group, size);
    if (primitiveOf(group) != Primitive::GroupId || !isFullSize(size) ||
        primitiveOf(local) != Primitive::LocalId || dimensionOf(size) != dimensionOf(group) ||
        dimensionOf(local) != dimensionOf(group))
      continue;

    IRBuilder<> builder(&sum);
    Value* id = emit(builder, Primitive::GlobalId, dimensionOf(group));
    id = builder.CreateSub(id, emit(builder, Primitive::GlobalOffset, dimensionOf(group)));
    sum.replaceAllUsesWith(builder.CreateTrunc(id, sum.getType()));
  }
}

/// In bytes; 0 unless the instruction indexes a private array anew in each iteration.
uint64_t sizeOfIndexedArray(const Instruction& instruction, const Loop& loop) {
  const Value* address = getLoadStorePointerOperand(&instruction);
  if (!address || loop.isLoopInvariant(address)) return 0;
  auto* array = dyn_cast<AllocaInst>(getUnderlyingObject(address));
  return array ? array->getAllocationSize(array->getDataLayout()).value_or(TypeSize::getZero()) : 0;
}

/// As in a butterfly, each of whose steps is a cheap permutation once its distance is a constant.
bool shufflesByDistance(const Instruction& instruction, const Loop& loop) {
  if (!isShuffle(primitiveOf(&instruction))) return false;
  auto* source = dyn_cast<BinaryOperator>(instruction.getOperand(2));
  return source && !loop.isLoopInvariant(source) && any_of(source->operands(), [](Value* operand) {
           Value* id;
           return match(operand, m_TruncOrSelf(m_Value(id))) &&
                  primitiveOf(id) == Primitive::SubGroupLocalId;
         });
}

/// A long loop over a large array gains little, since the array stays in memory anyway, and would
/// take most of the build's time.
bool isWorthUnrolling(unsigned trips, uint64_t instructions, uint64_t arrayBytes) {
  bool fitsRegisters = trips <= registerCount || arrayBytes <= 4 * registerCount;
  return trips != 0 && trips <= mostUnrolledIterations &&
         trips * instructions <= (fitsRegisters ? largestUnrolledLoop : largestUnrolledLoop / 16);
}

/// Asks for the unrolling that frees a private array. Asks against that which copies a barrier,
/// since each copy would start a region, and against that of a search, which may be best left to
/// each lane. Returns whether it asked for any.
bool adviseUnrolling(Function& function, Optimizer& optimizer) {
  FunctionAnalysisManager& analyses = optimizer.analyses();
  auto& evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  bool found = false;
  for (Loop* loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
    bool waits = false, shuffles = false, loads = false;
    uint64_t size = 0, arrayBytes = 0;
    for (BasicBlock* block : loop->blocks())
      for (Instruction& instruction : *block) {
        arrayBytes = std::max(arrayBytes, sizeOfIndexedArray(instruction, *loop));
        waits |= primitiveOf(&instruction) == Primitive::Barrier;
        shuffles |= shufflesByDistance(instruction, *loop);
        loads |= isa<LoadInst>(instruction);
        ++size;
      }

    const bool searches = loads && arrayBytes == 0 && !loop->getExitingBlock();
    if (waits || searches) {
      loop->setLoopAlreadyUnrolled();
    } else if ((arrayBytes != 0 || shuffles) &&
               isWorthUnrolling(evolution.getSmallConstantTripCount(loop), size, arrayBytes)) {
      addStringMetadataToLoop(loop, "llvm.loop.unroll.full", 1);
      found = true;
    }
  }
  return found;
}

bool hasLoops(const Function& function) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> backEdges;
  FindFunctionBackedges(function, backEdges);
  return !backEdges.empty();
}

} // namespace

void simplifyIds(Function& function, const binary::KernelInfo& kernel, Optimizer& optimizer) {
  describeIds(function, kernel);
  optimizer.run(function, "instcombine<no-verify-fixpoint>,simplifycfg");
  restoreGlobalIds(function, kernel.uniformGroups);
}

void unrollShortLoops(Function& function, Optimizer& optimizer) {
  // Unrolling one loop may fix the bounds of those that were inside it.
  for (unsigned round = 0; round < mostUnrollRounds; ++round) {
    if (!adviseUnrolling(function, optimizer) && round > 0) break;
    optimizer.run(function,
                  "loop(loop-deletion,loop-unroll-full),simplifycfg,sroa,early-cse,loop-simplify");
  }
}

void simplifyKernel(Function& function, const binary::KernelInfo& kernel, Optimizer& optimizer) {
  simplifyIds(function, kernel, optimizer);
  if (hasLoops(function)) {
    optimizer.run(function,
                  "loop-mssa(loop-instsimplify,loop-rotate,licm),simplifycfg,loop-simplify");
    unrollShortLoops(function, optimizer);
  }
  optimizer.run(function, "instcombine<no-verify-fixpoint>,sroa");
  // Pointers that lay in private arrays have only now come to light.
  inferSpaces(function, optimizer);
  simplifyMemory(function, optimizer);
}

void simplifyMemory(Function& function, Optimizer& optimizer) {
  optimizer.run(function, "early-cse<memssa>,loop-mssa(licm),dse,early-cse<memssa>,"
                          "instcombine<no-verify-fixpoint>,simplifycfg<hoist-common-insts>,adce");
}

} // namespace cruller::passes
