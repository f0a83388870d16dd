#include "vectorizer/widen/Claim.h"

#include "passes/Primitives.h"
#include "vectorizer/transform/OutlineLoops.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cruller::vectorizer {
namespace {

/// Null if there is none, or if the update may well leave memory as it is.
Value* addressUpdatedBy(Instruction& instruction) {
  if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
    using enum AtomicRMWInst::BinOp;
    return is_contained({Add, Sub, Xor, Xchg}, update->getOperation()) ? update->getPointerOperand()
                                                                       : nullptr;
  }
  auto* call = dyn_cast<CallInst>(&instruction);
  if (!call || !call->hasFnAttr(scalarLoopAttribute)) return nullptr;
  for (Instruction& inside : instructions(call->getCalledFunction()))
    if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&inside))
      if (auto* parameter = dyn_cast<Argument>(exchange->getPointerOperand()))
        return call->getArgOperand(parameter->getArgNo());
  return nullptr;
}

} // namespace

void claimCacheLines(TileBuilder& b, Instruction& instruction) {
  Value* address = addressUpdatedBy(instruction);
  // Under a mask, finding the lanes would cost more than it saves.
  if (!address || address->getType()->getPointerAddressSpace() != passes::Global || b.isMasked() ||
      !b.shapes.of(address).isVarying())
    return;
  for (Part part : b.partsOf(&instruction))
    b.forEachLane(part, b.getVoidTy(), true, [&](Lane lane) {
      Value *forWriting = b.getInt32(1), *keep = b.getInt32(3), *isData = b.getInt32(1);
      return b.CreateIntrinsic(Intrinsic::prefetch, address->getType(),
                               {b.at(address, lane), forWriting, keep, isData});
    });
}

} // namespace cruller::vectorizer
