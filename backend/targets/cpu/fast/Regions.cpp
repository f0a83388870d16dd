#include "targets/cpu/fast/Regions.h"

#include "passes/Primitives.h"
#include "targets/cpu/fast/LiveValues.h"
#include "vectorizer/Markers.h"
#include "vectorizer/analysis/SpinLocks.h"
#include "vectorizer/transform/Prepare.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cruller::cpu {
namespace {

bool isBarrier(const Instruction& instruction) {
  return passes::primitiveOf(&instruction) == passes::Primitive::Barrier;
}

/// Between two barriers, one address holds one value for the whole group, unless work-items wait
/// for each other: under a lock each finds what the last has left. Such loads become volatile, so
/// that each work-item keeps its own value over the next barrier.
void separateGuardedLoads(Function& kernel) {
  vectorizer::BlockOrder order(kernel);
  SetVector<BasicBlock*> blocks;
  for (const Loop* loop : order.loops().getLoopsInPreorder())
    if (vectorizer::findSpinLock(*loop) &&
        none_of(loop->blocks(), [](BasicBlock* block) { return any_of(*block, isBarrier); }))
      blocks.insert(loop->getHeader());
  if (blocks.empty()) return;

  vectorizer::Shapes shapes(order, vectorizer::Axis::group());
  for (size_t i = 0; i < blocks.size(); ++i) {
    BasicBlock* block = blocks[i];
    BasicBlock::iterator barrier = find_if(*block, isBarrier);
    if (barrier == block->end()) blocks.insert_range(successors(block));
    for (Instruction& instruction : make_range(block->begin(), barrier))
      if (auto* load = dyn_cast<LoadInst>(&instruction);
          load && shapes.isUniform(load) && load->getPointerAddressSpace() != passes::Private &&
          load->getPointerAddressSpace() != passes::Constant)
        load->setVolatile(true);
  }
}

/// What follows a barrier under a condition belongs to the regions before and after it, so a row of
/// them would be copied quadratically often. A barrier where all work-items meet again ends that.
void limitCopying(Function& kernel) {
  constexpr unsigned mostCopies = 3;
  vectorizer::BlockOrder order(kernel);
  vectorizer::Shapes shapes(order, vectorizer::Axis::group());
  // The regions that a block's end belongs to, each named by the block in which it starts.
  DenseMap<BasicBlock*, SmallPtrSet<BasicBlock*, 4>> regionsOf;
  for (BasicBlock* block : order.blocks()) {
    SmallPtrSet<BasicBlock*, 4> regions;
    for (BasicBlock* from : predecessors(block)) regions.insert_range(regionsOf.lookup(from));
    if (regions.size() > mostCopies && !shapes.isPartial(block) && none_of(*block, isBarrier)) {
      IRBuilder<> builder(block, block->getFirstInsertionPt());
      emit(builder, passes::Primitive::Barrier);
    }
    if (block->isEntryBlock() || any_of(*block, isBarrier)) regions = {block};
    regionsOf[block] = std::move(regions);
  }
}

/// Copies the blocks that can be reached from a start without passing a barrier.
class Extractor {
public:
  /// With `waitingAt`, each work-item records where it waits, and only resumes from there.
  Extractor(ArrayRef<BasicBlock*> starts, const Storage& storage, SharedValue next,
            GlobalVariable* waitingAt)
      : starts(starts), storage(storage), next(next), waitingAt(waitingAt),
        kernel(*starts.front()->getParent()), builder(kernel.getContext()) {}

  Region extract(unsigned number) {
    Region region{Function::Create(kernel.getFunctionType(), Function::InternalLinkage,
                                   kernel.getName() + ".region", kernel.getParent())};
    region.function->setAttributes(kernel.getAttributes());
    ValueToValueMapTy copies;
    for (auto [argument, copy] : zip(kernel.args(), region.function->args())) {
      copy.setName(argument.getName());
      copies[&argument] = &copy;
    }

    SetVector<BasicBlock*> blocks;
    blocks.insert(starts[number]);
    for (size_t i = 0; i < blocks.size(); ++i)
      if (!followingRegion(blocks[i])) blocks.insert_range(successors(blocks[i]));
    for (BasicBlock* block : blocks)
      copies[block] = CloneBasicBlock(block, copies, "", region.function);

    for (BasicBlock* block : blocks) {
      auto* copy = cast<BasicBlock>(copies[block]);
      for (PHINode& phi : copy->phis())
        phi.removeIncomingValueIf(
            [&](unsigned i) { return !blocks.contains(phi.getIncomingBlock(i)); }, false);
      if (std::optional<unsigned> following = followingRegion(block)) {
        copy->getTerminator()->eraseFromParent();
        builder.SetInsertPoint(ReturnInst::Create(kernel.getContext(), copy));
        builder.CreateStore(builder.getInt32(*following), next.after);
        recordPosition(*following);
        region.successors.push_back(*following);
      } else if (isa<ReturnInst>(copy->getTerminator())) {
        builder.SetInsertPoint(copy->getTerminator());
        recordPosition(0);
        region.mayFinish = true;
      }
      for (Instruction& instruction : *copy)
        RemapInstruction(&instruction, copies, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
    }

    if (waitingAt && number != 0) {
      skipUnlessWaitingAt(*region.function, number);
      region.mayFinish = true;
    }
    return region;
  }

private:
  std::optional<unsigned> followingRegion(const BasicBlock* block) const {
    const auto* found = find(starts, block->getSingleSuccessor());
    return found == starts.end() ? std::nullopt : std::optional<unsigned>(found - starts.begin());
  }

  Value* positionAddress() {
    return builder.CreateGEP(builder.getInt32Ty(), waitingAt, storage.slot(builder));
  }

  void recordPosition(unsigned region) {
    if (waitingAt) builder.CreateStore(builder.getInt32(region), positionAddress());
  }

  void skipUnlessWaitingAt(Function& function, unsigned region) {
    BasicBlock* body = &function.getEntryBlock();
    BasicBlock* skip = BasicBlock::Create(function.getContext(), "skip", &function);
    ReturnInst::Create(function.getContext(), skip);
    builder.SetInsertPoint(BasicBlock::Create(function.getContext(), "resume", &function, body));
    Value* position = builder.CreateLoad(builder.getInt32Ty(), positionAddress());
    builder.CreateCondBr(builder.CreateICmpEQ(position, builder.getInt32(region)), body, skip)
        ->setMetadata(vectorizer::likelyUniformMetadata, MDNode::get(function.getContext(), {}));
  }

  ArrayRef<BasicBlock*> starts;
  const Storage& storage;
  SharedValue next;
  GlobalVariable* waitingAt;
  Function& kernel;
  IRBuilder<> builder;
};

} // namespace

bool hasBarriers(const Function& kernel) { return any_of(instructions(kernel), isBarrier); }

Regions splitAtBarriers(Function& kernel, Storage& storage, passes::Optimizer& optimizer) {
  vectorizer::prepare(kernel, optimizer);
  if (!hasBarriers(kernel)) return {{{&kernel, {}, true}}};

  separateGuardedLoads(kernel);
  limitCopying(kernel);
  SmallVector<BasicBlock*> starts{&kernel.getEntryBlock()};
  for (Instruction* barrier :
       to_vector(make_pointer_range(make_filter_range(instructions(kernel), isBarrier)))) {
    starts.push_back(barrier->getParent()->splitBasicBlock(barrier, "after.barrier"));
    barrier->eraseFromParent();
  }
  ArrayRef<BasicBlock*> resumptions = ArrayRef(starts).drop_front();
  vectorizer::BlockOrder order(kernel);
  vectorizer::Shapes shapes(order, vectorizer::Axis::group());
  carryLiveValues(resumptions, shapes, storage);

  // `if (i >= n) return;` before a barrier breaks the rules, but works on GPUs and is common. Where
  // all work-items cannot be shown to arrive, those that did not are kept from running on.
  Module& module = *kernel.getParent();
  GlobalVariable* waitingAt = nullptr;
  if (any_of(resumptions, [&](BasicBlock* block) { return shapes.isPartial(block); }))
    waitingAt = storage.addArray(module, "waiting.at", 4, Align(4));

  Regions regions{
      .next = storage.addShared(module, "next.region", Type::getInt32Ty(kernel.getContext()))};
  Extractor extractor(starts, storage, regions.next, waitingAt);
  for (unsigned number : seq<unsigned>(starts.size())) {
    Function& function = *regions.list.emplace_back(extractor.extract(number)).function;
    optimizer.run(function, "instsimplify");
    dropUnchangedSaves(function);
  }
  kernel.eraseFromParent();
  return regions;
}

} // namespace cruller::cpu
