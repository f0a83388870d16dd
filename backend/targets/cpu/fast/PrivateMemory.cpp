#include "targets/cpu/fast/PrivateMemory.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace cruller::cpu {
namespace {

/// Everything that reads or writes one variable.
struct Uses {
  SetVector<Instruction*> accesses, bulk;
  /// Whether its address goes where this cannot follow, or mixes with another's.
  bool escapes = false;

  explicit Uses(AllocaInst& variable) {
    SetVector<Value*> pointers;
    pointers.insert(&variable);
    for (size_t i = 0; i < pointers.size(); ++i) {
      for (Use& use : pointers[i]->uses()) {
        auto* user = cast<Instruction>(use.getUser());
        if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(user))
          pointers.insert(user);
        else if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1))
          accesses.insert(user);
        else if (isa<MemSetInst, MemCpyInst>(user))
          bulk.insert(user);
        else
          escapes |= !isa<ICmpInst>(user);
      }
    }
    for (Value* pointer : pointers)
      if (isa<PHINode, SelectInst>(pointer))
        escapes |= any_of(cast<User>(pointer)->operands(), [&](Value* operand) {
          return operand->getType()->isPointerTy() && !pointers.contains(operand);
        });
  }
};

uint64_t sizeOf(const Instruction& access) {
  return access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
}

/// The size of the pieces in which the variable is interleaved, if no access straddles two but
/// those that can be cut up.
std::optional<uint64_t> chooseGrain(const AllocaInst& variable, const Uses& uses) {
  if (uses.escapes) return std::nullopt;
  uint64_t grain = 8;
  for (const Instruction* access : uses.accesses)
    grain = std::min<uint64_t>(grain,
                               std::max(4u, getLoadStoreType(access)->getScalarSizeInBits() / 8));
  if (all_of(uses.accesses, [](const Instruction* access) { return sizeOf(*access) < 4; }))
    grain = 1;
  for (const Instruction* access : uses.accesses)
    if (grain < 4) grain = std::max(grain, sizeOf(*access));

  bool fits = all_of(uses.accesses, [&](const Instruction* access) {
    Type* type = getLoadStoreType(access);
    uint64_t size = sizeOf(*access);
    bool divides =
        size <= grain ? isPowerOf2_64(size) : size % grain == 0 && !type->isPtrOrPtrVectorTy();
    return divides && type->isSingleValueType() && !access->isAtomic() &&
           getLoadStoreAlignment(access) >= std::min(size, grain);
  });
  fits &= all_of(uses.bulk, [&](const Instruction* instruction) {
    auto* call = cast<MemIntrinsic>(instruction);
    auto* copy = dyn_cast<MemCpyInst>(call);
    return computeKnownBits(call->getLength(), call->getDataLayout()).countMinTrailingZeros() >=
               Log2_64(grain) &&
           call->getDestAlign().valueOrOne() >= grain &&
           (!copy || copy->getSourceAlign().valueOrOne() >= grain);
  });
  return fits && variable.getAlign() >= grain ? std::optional(grain) : std::nullopt;
}

void expandToLoop(MemIntrinsic& call, uint64_t grain) {
  IRBuilder<> builder(&call);
  Type* piece = builder.getIntNTy(8 * grain);
  Value* count = builder.CreateLShr(call.getLength(), Log2_64(grain));
  Instruction* ifAny =
      SplitBlockAndInsertIfThen(builder.CreateIsNotNull(count), call.getIterator(), false);
  auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, ifAny->getIterator());
  builder.SetInsertPoint(body);
  Value* value;
  if (auto* copy = dyn_cast<MemCpyInst>(&call))
    value = builder.CreateAlignedLoad(piece, builder.CreateGEP(piece, copy->getRawSource(), index),
                                      Align(grain));
  else
    value = builder.CreateBitCast(builder.CreateVectorSplat(grain, call.getArgOperand(1)), piece);
  builder.CreateAlignedStore(value, builder.CreateGEP(piece, call.getRawDest(), index),
                             Align(grain));
  call.eraseFromParent();
}

/// Piece p of work-item s lies at (p * slots + s) * grain.
void interleave(Instruction& access, GlobalVariable* array, uint64_t grain,
                const Storage& storage) {
  IRBuilder<> builder(&access);
  Value* pointer =
      builder.CreateAddrSpaceCast(getLoadStorePointerOperand(&access), array->getType());
  Value* offset = builder.CreatePtrDiff(builder.getInt8Ty(), pointer, array);
  Value* own = builder.CreateMul(storage.slot(builder), builder.getInt64(grain));
  uint64_t size = sizeOf(access);
  if (size < grain) {
    own = builder.CreateAdd(own, builder.CreateAnd(offset, grain - 1));
    offset = builder.CreateAnd(offset, -grain);
  }
  auto addressOf = [&](unsigned piece) {
    Value* row = builder.CreateMul(builder.CreateAdd(offset, builder.getInt64(piece * grain)),
                                   storage.slotCount(builder));
    return builder.CreatePtrAdd(builder.CreatePtrAdd(array, row), own);
  };

  Type* type = getLoadStoreType(&access);
  Align alignment(std::min(size, grain));
  bool loads = isa<LoadInst>(access);
  if (size <= grain) {
    if (loads)
      access.replaceAllUsesWith(builder.CreateAlignedLoad(type, addressOf(0), alignment));
    else
      builder.CreateAlignedStore(access.getOperand(0), addressOf(0), alignment);
  } else {
    Type* piece = type->getScalarSizeInBits() == 8 * grain ? type->getScalarType()
                                                           : builder.getIntNTy(8 * grain);
    auto* pieces = FixedVectorType::get(piece, size / grain);
    Value* whole =
        loads ? PoisonValue::get(pieces) : builder.CreateBitCast(access.getOperand(0), pieces);
    for (unsigned i : seq(pieces->getNumElements())) {
      Value* address = addressOf(i);
      if (loads)
        whole = builder.CreateInsertElement(
            whole, builder.CreateAlignedLoad(piece, address, alignment), i);
      else
        builder.CreateAlignedStore(builder.CreateExtractElement(whole, i), address, alignment);
    }
    if (loads) access.replaceAllUsesWith(builder.CreateBitCast(whole, type));
  }
  access.eraseFromParent();
}

void lower(AllocaInst& variable, Storage& storage) {
  uint64_t size = *variable.getAllocationSize(variable.getDataLayout());
  GlobalVariable* array =
      storage.addArray(*variable.getModule(), variable.getName(), size, variable.getAlign());
  Uses uses(variable);
  if (std::optional<uint64_t> grain = chooseGrain(variable, uses)) {
    for (Instruction* call : uses.bulk) expandToLoop(cast<MemIntrinsic>(*call), *grain);
    for (Instruction* access : Uses(variable).accesses) interleave(*access, array, *grain, storage);
    variable.replaceAllUsesWith(array);
  } else {
    IRBuilder<> builder(&variable);
    Value* offset = builder.CreateMul(storage.slot(builder),
                                      builder.getInt64(storage.arrays.back().bytesPerItem));
    variable.replaceAllUsesWith(builder.CreatePtrAdd(array, offset));
  }
  variable.eraseFromParent();
}

} // namespace

void lowerPrivateMemory(Function& function, Storage& storage) {
  SmallVector<AllocaInst*> variables;
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (instruction.isLifetimeStartOrEnd())
      instruction.eraseFromParent();
    else if (auto* variable = dyn_cast<AllocaInst>(&instruction);
             variable && variable->isStaticAlloca())
      variables.push_back(variable);
  }
  for (AllocaInst* variable : variables) lower(*variable, storage);
}

} // namespace cruller::cpu
