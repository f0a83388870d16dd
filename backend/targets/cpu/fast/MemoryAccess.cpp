#include "targets/cpu/fast/MemoryAccess.h"

#include "cruller/Launch.h"
#include "vectorizer/widen/Memory.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cruller::cpu {

static_assert(vectorizer::ownMemoryReach <= abi::memoryMargin);

void allowUnalignedBuffers(Function& function) {
  for (Instruction& access : instructions(function)) {
    if (isa<LoadInst, StoreInst>(access) && !access.isAtomic() &&
        !access.hasMetadata(LLVMContext::MD_nontemporal))
      setLoadStoreAlignment(&access, std::min(getLoadStoreAlignment(&access), Align(8)));
    if (auto* call = dyn_cast<MemIntrinsic>(&access)) call->setDestAlignment(Align(1));
    if (auto* call = dyn_cast<MemTransferInst>(&access)) call->setSourceAlignment(Align(1));
  }
}

void unmaskOwnMemory(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* call = dyn_cast<IntrinsicInst>(&instruction);
    bool loads = call && call->getIntrinsicID() == Intrinsic::masked_load;
    if (!loads && !(call && call->getIntrinsicID() == Intrinsic::masked_store)) continue;
    Value *address = call->getArgOperand(loads ? 0 : 1), *mask = call->getArgOperand(loads ? 1 : 2);
    Type* type = loads ? call->getType() : call->getArgOperand(0)->getType();
    if (!call->hasMetadata(vectorizer::withinReachMetadata)) continue;

    IRBuilder<> builder(call);
    Value* old = builder.CreateFreeze(builder.CreateAlignedLoad(type, address, Align(1)));
    if (!loads)
      builder.CreateAlignedStore(builder.CreateSelect(mask, call->getArgOperand(0), old), address,
                                 Align(1));
    else if (Value* otherwise = call->getArgOperand(2); isa<UndefValue>(otherwise))
      call->replaceAllUsesWith(old);
    else
      call->replaceAllUsesWith(builder.CreateSelect(mask, old, otherwise));
    call->eraseFromParent();
  }
}

} // namespace cruller::cpu
