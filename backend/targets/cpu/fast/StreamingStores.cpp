#include "targets/cpu/fast/StreamingStores.h"

#include "cruller/Launch.h"
#include "passes/Primitives.h"
#include "targets/cpu/fast/GroupFunction.h"
#include "vectorizer/analysis/BlockOrder.h"
#include "vectorizer/widen/Memory.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace cruller::cpu {
namespace {

/// In bytes: about the last-level cache that one core can use.
constexpr uint64_t largeOutput = uint64_t(32) << 20;

/// Of the function as widening leaves it, in which about half are dead.
constexpr uint64_t mostInstructionsPerByte = 2;

/// On a store: how many work-items make the output large.
constexpr StringLiteral streamsMetadata = "cruller.streams";

/// What such a store needs, or 1 if there is none of its size.
Align alignmentToStream(const StoreInst& store) {
  uint64_t size = store.getDataLayout().getTypeStoreSize(store.getValueOperand()->getType());
  return Align(size >= 16 && isPowerOf2_64(size) ? std::min<uint64_t>(size, 64) : 1);
}

void addBypass(ArrayRef<StoreInst*> run, Value* isSmall) {
  IRBuilder<> builder(run.back());
  Value* hindrance = builder.CreateZExt(isSmall, builder.getInt64Ty());
  for (StoreInst* store : run) {
    Value* address = builder.CreatePtrToInt(store->getPointerOperand(), builder.getInt64Ty());
    hindrance = builder.CreateOr(hindrance,
                                 builder.CreateAnd(address, alignmentToStream(*store).value() - 1));
  }

  Instruction *cached, *direct;
  SplitBlockAndInsertIfThenElse(builder.CreateIsNotNull(hindrance), run.back()->getIterator(),
                                &cached, &direct);
  builder.SetInsertPoint(direct);
  for (StoreInst* store : run) {
    builder
        .CreateAlignedStore(store->getValueOperand(), store->getPointerOperand(),
                            alignmentToStream(*store))
        ->setMetadata(
            LLVMContext::MD_nontemporal,
            MDNode::get(builder.getContext(), ConstantAsMetadata::get(builder.getInt32(1))));
    store->moveBefore(cached->getIterator());
  }
}

} // namespace

void markStreamingStores(Function& interior, unsigned tileSize) {
  if (!vectorizer::BlockOrder(interior).loops().empty()) return;
  MapVector<const Value*, SmallVector<StoreInst*>> storesTo;
  SmallPtrSet<const Value*, 8> usedOtherwise;
  for (Instruction& access : instructions(interior)) {
    if (access.isAtomic() || access.isVolatile()) return; // Another group may be watching.
    if (!access.mayReadOrWriteMemory()) continue;
    auto* store = dyn_cast<StoreInst>(&access);
    if (store && store->hasMetadata(vectorizer::wholeRunMetadata) &&
        alignmentToStream(*store) > 1 && store->getPointerAddressSpace() == passes::Global)
      storesTo[getUnderlyingObject(store->getPointerOperand())].push_back(store);
    else
      for (Value* operand : access.operands())
        usedOtherwise.insert(getUnderlyingObject(operand, 0));
  }

  uint64_t bytesPerTile = 0;
  storesTo.remove_if([&](auto& entry) {
    return !isa<Argument>(entry.first) || usedOtherwise.contains(entry.first);
  });
  for (auto& [buffer, stores] : storesTo)
    for (StoreInst* store : stores)
      bytesPerTile += interior.getDataLayout().getTypeStoreSize(store->getOperand(0)->getType());
  // A kernel that computes much for each byte does not wait for memory anyway.
  if (interior.getInstructionCount() > mostInstructionsPerByte * bytesPerTile) return;
  for (auto& [buffer, stores] : storesTo)
    for (StoreInst* store : stores) {
      auto* items = ConstantInt::get(Type::getInt64Ty(store->getContext()),
                                     largeOutput * tileSize / bytesPerTile);
      store->setMetadata(streamsMetadata,
                         MDNode::get(store->getContext(), ConstantAsMetadata::get(items)));
    }
}

void lowerStreamingStores(Function& group) {
  // Stores with no other access between them share one test.
  SmallVector<SmallVector<StoreInst*>> runs;
  for (BasicBlock& block : group) {
    bool continues = false;
    for (Instruction& access : block) {
      if (!access.mayReadOrWriteMemory()) continue;
      bool streams = isa<StoreInst>(access) && access.hasMetadata(streamsMetadata);
      if (streams && !continues) runs.emplace_back();
      if (streams) runs.back().push_back(cast<StoreInst>(&access));
      continues = streams;
    }
  }
  if (runs.empty()) return;

  IRBuilder<> builder(group.getEntryBlock().getTerminator());
  Value* count = launchVolume(builder, offsetof(abi::Launch, globalSize));
  MDNode* enough = runs.front().front()->getMetadata(streamsMetadata);
  Value* isSmall =
      builder.CreateICmpULT(count, mdconst::extract<ConstantInt>(enough->getOperand(0)));
  for (ArrayRef<StoreInst*> run : runs) addBypass(run, isSmall);

  // Other threads see such stores in order only after a fence.
  for (Instruction* exit :
       to_vector(make_pointer_range(make_filter_range(instructions(group), IsaPred<ReturnInst>)))) {
    builder.SetInsertPoint(SplitBlockAndInsertIfElse(isSmall, exit->getIterator(), false));
    builder.CreateIntrinsic(Intrinsic::x86_sse_sfence, {});
  }
}

} // namespace cruller::cpu
