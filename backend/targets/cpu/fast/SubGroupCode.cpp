#include "targets/cpu/fast/SubGroupCode.h"

#include "passes/ReplacePrimitives.h"
#include "passes/SubGroups.h"
#include "targets/cpu/fast/Resumable.h"
#include "vectorizer/Markers.h"
#include "vectorizer/analysis/SpinLocks.h"
#include "vectorizer/transform/Legalize.h"
#include "vectorizer/transform/Prepare.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;
using cruller::passes::Primitive;

namespace cruller::cpu {
namespace {

bool isMeeting(const Instruction& instruction) {
  return passes::isMeeting(passes::primitiveOf(&instruction));
}

/// For sub-groups that lie within rows. The difference of two strided ids is seen to be uniform.
void deriveSubGroupId(Function& region, unsigned size, passes::Optimizer& optimizer) {
  IRBuilder<> builder(&region.getEntryBlock().front());
  Value* linear = passes::emitLocalLinearId(builder);
  Value* first = builder.CreateNUWSub(linear, emit(builder, Primitive::SubGroupLocalId));
  Value* id = builder.CreateLShr(first, Log2_32(size), "sub.group", /*isExact=*/true);
  passes::replacePrimitives(region, [&](Instruction&, Primitive primitive) {
    return primitive == Primitive::SubGroupId ? id : nullptr;
  });
  optimizer.run(region, "early-cse");
  vectorizer::prepare(region, optimizer);
}

/// For sub-groups that may wrap into the next row. Vectors divide short integers fastest.
void deriveLocalIds(Function& region, const Storage& storage) {
  IRBuilder<> builder(&region.getEntryBlock().front());
  auto narrow = [&](Value* value) { return builder.CreateTrunc(value, builder.getInt16Ty()); };
  Value* rest = narrow(storage.linearId(builder));
  std::array<Value*, 3> local, global;
  for (unsigned d : seq(3u)) {
    Value* size = narrow(emit(builder, Primitive::LocalSize, d));
    local[d] =
        builder.CreateZExt(d == 2 ? rest : builder.CreateURem(rest, size), builder.getInt64Ty());
    rest = builder.CreateUDiv(rest, size);

    Value* start = emit(builder, Primitive::GroupId, d);
    start = builder.CreateMul(start, emit(builder, Primitive::EnqueuedLocalSize, d));
    start = builder.CreateAdd(start, emit(builder, Primitive::GlobalOffset, d));
    global[d] = builder.CreateAdd(start, local[d]);
  }
  passes::replacePrimitives(region, [&](Instruction& call, Primitive primitive) -> Value* {
    if (primitive != Primitive::LocalId && primitive != Primitive::GlobalId) return nullptr;
    return (primitive == Primitive::LocalId ? local : global)[passes::dimensionOf(&call)];
  });
  region.addFnAttr(vectorizer::anyBufferSizeAttribute);
}

/// As the middle of a collective is. Such a region does too little to be worth three versions.
bool isForFirstSubGroup(Function& region, const Storage& storage) {
  using namespace PatternMatch;
  Value* id;
  BasicBlock *taken, *other;
  if (!match(region.getEntryBlock().getTerminator(),
             m_Br(m_SpecificICmp(ICmpInst::ICMP_EQ, m_TruncOrSelf(m_Value(id)), m_Zero()), taken,
                  other)) ||
      passes::primitiveOf(id) != Primitive::SubGroupId || !taken->getSinglePredecessor())
    return false;
  DominatorTree dominators(region);
  return all_of(instructions(region), [&](Instruction& instruction) {
    return !storage.hasOwnEffect(instruction) ||
           dominators.dominates(taken, instruction.getParent());
  });
}

/// Returns whether there were any.
bool yieldInLoopsThatWait(Function& region) {
  LoopInfo loops((DominatorTree(region)));
  auto backEdges = map_to_vector(loopsThatMayWait(loops), [](const Loop* loop) {
    return std::pair(loop->getLoopLatch(), loop->getHeader());
  });
  for (auto [latch, header] : backEdges) {
    IRBuilder<> builder(SplitEdge(latch, header)->getTerminator());
    emit(builder, vectorizer::Marker::Yield);
  }
  return !backEdges.empty();
}

/// Why the region is to run as scalar code, if it is. One with meetings cannot.
std::optional<std::string> obstacleIn(Function& region, passes::Optimizer& optimizer,
                                      const vectorizer::Vectorizer& vectorizer) {
  if (none_of(instructions(region), isMeeting)) return vectorizer.obstacleIn(region);
  vectorizer::legalize(region, optimizer);
  if (!vectorizer::findUnsupported(region)) return std::nullopt;

  std::string obstacle = *vectorizer.obstacleIn(region);
  region.getContext().emitError(
      "kernel '" + region.getName().split('.').first +
      "' calls sub-group functions and cannot be vectorised: " + obstacle);
  for (Instruction& call :
       make_early_inc_range(make_filter_range(instructions(region), isMeeting))) {
    if (!call.use_empty()) call.replaceAllUsesWith(PoisonValue::get(call.getType()));
    call.eraseFromParent();
  }
  return obstacle;
}

} // namespace

bool seesSubGroups(const Function& kernel) {
  return any_of(instructions(kernel),
                [](const Instruction& i) { return passes::seesSubGroup(passes::primitiveOf(&i)); });
}

bool hasSubGroupBarriers(const Function& function) {
  return any_of(instructions(function), [](const Instruction& instruction) {
    return passes::primitiveOf(&instruction) == Primitive::SubGroupBarrier;
  });
}

void dropMembers(Function& kernel) {
  for (Instruction& call : make_filter_range(instructions(kernel), isMeeting))
    if (!cast<CallInst>(call).arg_empty())
      call.setOperand(0, Constant::getNullValue(call.getOperand(0)->getType()));
}

SmallVector<Loop*> loopsThatMayWait(const LoopInfo& loops) {
  SmallVector<Loop*> found = loops.getLoopsInPreorder();
  erase_if(found, [](const Loop* loop) { return !vectorizer::findSpinLock(*loop); });
  return found;
}

RegionCode compileForSubGroups(Function& region, passes::Optimizer& optimizer,
                               vectorizer::Vectorizer& vectorizer, vectorizer::TileLimits limits,
                               Storage& storage) {
  vectorizer::prepare(region, optimizer);
  std::optional<std::string> obstacle = obstacleIn(region, optimizer, vectorizer);
  const bool waits = storage.spansGroup && yieldInLoopsThatWait(region);

  RegionCode code;
  if (obstacle) code = {.scalar = &region, .obstacle = *obstacle};
  if (obstacle && !waits) {
    passes::lowerSubGroupIds(region);
    code.hasVectorLoops = optimizeAlone(region, optimizer);
    return code;
  }
  code.isForFirstSubGroup = !waits && isForFirstSubGroup(region, storage);
  if (!waits && !code.isForFirstSubGroup) {
    ValueToValueMapTy copies;
    Function& inRows = *CloneFunction(&region, copies);
    deriveSubGroupId(inRows, limits.width, optimizer);
    addInterior(inRows, code, optimizer, vectorizer, limits);
    // The interior version knows that its sub-groups are full. The general one works it out.
    passes::lowerSubGroupSize(inRows);
    deriveSubGroupId(inRows, limits.width, optimizer);
    code.general = vectorizer.forAnyTile(inRows, limits);
  }

  passes::lowerSubGroupSize(region);
  deriveLocalIds(region, storage);
  optimizer.run(region, "early-cse,instcombine<no-verify-fixpoint>");
  if (!obstacle) {
    vectorizer::prepare(region, optimizer);
    code.linear = vectorizer.forAnyTile(region, limits);
  }
  if (waits) code.waiting = makeResumable(code.model(), code.tile().size(), storage);
  return code;
}

} // namespace cruller::cpu
