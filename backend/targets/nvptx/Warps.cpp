#include "targets/nvptx/Warps.h"

#include "binary/SubGroups.h"
#include "passes/Primitives.h"
#include "passes/SubGroups.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;
using cruller::passes::Primitive;

namespace cruller::nvptx {
namespace {

constexpr uint32_t warpSize = binary::subGroupSizes(binary::Architecture::Nvptx).usual;

/// Of 32 bits at a time.
Value* shuffle(IRBuilderBase& builder, Value* members, Value* value, Value* lane) {
  const unsigned count = value->getType()->getPrimitiveSizeInBits() / 32;
  Value* words = builder.CreateBitCast(value, FixedVectorType::get(builder.getInt32Ty(), count));
  for (uint64_t i = 0; i < count; ++i) {
    Value* word = builder.CreateIntrinsic(
        Intrinsic::nvvm_shfl_sync_idx_i32,
        {members, builder.CreateExtractElement(words, i), lane, builder.getInt32(warpSize - 1)});
    words = builder.CreateInsertElement(words, word, i);
  }
  return builder.CreateBitCast(words, value->getType());
}

/// An empty piece of assembly, which the optimiser neither moves nor copies.
Value* pinControlFlow(IRBuilderBase& builder) {
  CallInst* call = builder.CreateCall(InlineAsm::get(FunctionType::get(builder.getVoidTy(), false),
                                                     "", "", /*hasSideEffects=*/true));
  call->setConvergent();
  call->setOnlyAccessesInaccessibleMemory();
  call->setDoesNotThrow();
  return call;
}

/// Null for the primitives that are not about sub-groups.
Value* lower(CallInst& call, Primitive primitive) {
  using namespace Intrinsic;
  IRBuilder<> builder(&call);
  auto operand = [&](unsigned index) { return call.getArgOperand(index); };
  switch (primitive) {
  case Primitive::MaxSubGroupSize: return builder.getInt32(warpSize);
  case Primitive::SubGroupId:
    return builder.CreateUDiv(passes::emitLocalLinearId(builder), builder.getInt64(warpSize));
  case Primitive::SubGroupLocalId:
    return builder.CreateZExt(builder.CreateIntrinsic(nvvm_read_ptx_sreg_laneid, {}),
                              call.getType());
  case Primitive::ActiveLanes: return builder.CreateIntrinsic(nvvm_activemask, {});
  case Primitive::Ballot:
    return builder.CreateIntrinsic(nvvm_vote_ballot_sync, {operand(0), operand(1)});
  case Primitive::Shuffle32:
  case Primitive::Shuffle64: return shuffle(builder, operand(0), operand(1), operand(2));
  case Primitive::SubGroupBarrier: return builder.CreateIntrinsic(nvvm_bar_warp_sync, {operand(0)});
  case Primitive::Converge: return pinControlFlow(builder);
  default: return nullptr;
  }
}

} // namespace

void lowerSubGroups(Function& function) {
  for (Instruction& call : make_early_inc_range(instructions(function))) {
    std::optional<Primitive> primitive = passes::primitiveOf(&call);
    if (Value* lowered = primitive ? lower(cast<CallInst>(call), *primitive) : nullptr) {
      call.replaceAllUsesWith(lowered);
      call.eraseFromParent();
    }
  }
}

} // namespace cruller::nvptx
