#include "vectorizer/transform/Prepare.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cruller::vectorizer {
namespace {

/// Longer copies stay calls, one for each lane.
constexpr uint64_t longestExpandedCopy = 128;

/// Turns the copy or the clearing of a small structure into loads and stores.
bool expand(MemIntrinsic& call) {
  auto* length = dyn_cast<ConstantInt>(call.getLength());
  if (!length || length->getZExtValue() > longestExpandedCopy || call.isVolatile()) return false;

  IRBuilder<> builder(&call);
  SmallVector<std::pair<uint64_t, Value*>> pieces;
  for (uint64_t offset = 0, size; offset < length->getZExtValue(); offset += size) {
    size = std::min<uint64_t>(16, bit_floor(length->getZExtValue() - offset));
    Type* type = size <= 4 ? static_cast<Type*>(builder.getIntNTy(8 * size))
                           : FixedVectorType::get(builder.getInt32Ty(), size / 4);
    Value* value;
    if (auto* copy = dyn_cast<MemTransferInst>(&call))
      value = builder.CreateAlignedLoad(
          type, builder.CreatePtrAdd(copy->getRawSource(), builder.getInt64(offset)),
          commonAlignment(copy->getSourceAlign().valueOrOne(), offset));
    else
      value = builder.CreateBitCast(builder.CreateVectorSplat(size, call.getArgOperand(1)), type);
    pieces.emplace_back(offset, value);
  }
  for (auto [offset, value] : pieces)
    builder.CreateAlignedStore(value,
                               builder.CreatePtrAdd(call.getRawDest(), builder.getInt64(offset)),
                               commonAlignment(call.getDestAlign().valueOrOne(), offset));
  return true;
}

} // namespace

void prepare(Function& function, passes::Optimizer& optimizer) {
  removeUnreachableBlocks(function);
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* call = dyn_cast<IntrinsicInst>(&instruction);
    auto* transfer = dyn_cast<MemIntrinsic>(&instruction);
    if (call && ((call->isAssumeLikeIntrinsic() && call->use_empty()) ||
                 (transfer && expand(*transfer)) || call->getIntrinsicID() == Intrinsic::prefetch))
      call->eraseFromParent();
  }

  optimizer.run(function, "lower-switch");
  for (BasicBlock& block : function) {
    if (!isa<UnreachableInst>(block.getTerminator())) continue;
    block.getTerminator()->eraseFromParent();
    ReturnInst::Create(function.getContext(), &block);
  }
  optimizer.run(function, "mergereturn,fix-irreducible,loop-simplify,lcssa");
}

} // namespace cruller::vectorizer
