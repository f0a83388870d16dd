#include "checker/Shadows.h"

#include "checker/Flatten.h"

#include <llvm/ADT/SmallVectorExtras.h>

using namespace llvm;

namespace cruller::checker {
namespace {

bool isZero(Value* value) { return isa<Constant>(value) && cast<Constant>(value)->isNullValue(); }

unsigned lanesOf(Type* type) {
  return type->isVectorTy() ? cast<FixedVectorType>(type)->getNumElements() : 0;
}

auto operandsOf(Instruction& instruction) {
  return make_filter_range(instruction.operand_values(),
                           [](Value* operand) { return operand->getType()->isSized(); });
}

/// Takes one of the two, since their union would be a third.
Value* eitherOrigin(IRBuilderBase& builder, Value* a, Value* b) {
  if (isZero(a)) return b;
  if (isZero(b) || a == b) return a;
  return builder.CreateBinaryIntrinsic(Intrinsic::umax, a, b);
}

Value* withCarries(IRBuilderBase& builder, Value* bits) {
  return builder.CreateOr(bits, builder.CreateNeg(bits));
}

} // namespace

bool Shadow::isClean() const { return isZero(origin); }

Type* Shadows::typeFor(Type* type) const {
  if (type->isAggregateType()) return builder_.getInt1Ty();
  return type->getWithNewType(builder_.getIntNTy(layout_.getTypeSizeInBits(type->getScalarType())));
}

Shadow Shadows::of(Value* value) const {
  const Shadow known = shadows_.lookup(value);
  if (known.bits) return known;
  return {Constant::getNullValue(typeFor(value->getType())), builder_.getInt8(0)};
}

Shadow Shadows::remainder(Value* bits, Value* origin) {
  if (isZero(bits)) return {bits, builder_.getInt8(0)};
  return {bits, builder_.CreateSelect(anyOf(bits), origin, builder_.getInt8(0))};
}

Value* Shadows::either(Value* a, Value* b) {
  if (isZero(a)) return b;
  return isZero(b) || a == b ? a : builder_.CreateOr(a, b);
}

Value* Shadows::anyOf(Value* bits) {
  Type* whole = builder_.getIntNTy(bits->getType()->getPrimitiveSizeInBits());
  return builder_.CreateIsNotNull(builder_.CreateBitCast(bits, whole));
}

/// All bits of each lane of `type` for which the value has any. If the lanes differ in number, each
/// stands for all.
Value* Shadows::spread(Value* value, Type* type) {
  const Shadow shadow = of(value);
  if (shadow.isClean()) return Constant::getNullValue(type);
  const bool isLaneByLane = type->isVectorTy() && lanesOf(shadow.bits->getType()) == lanesOf(type);
  Value* unset = builder_.CreateIsNotNull(isLaneByLane ? shadow.bits : shadow.origin);
  if (type->isVectorTy() && !isLaneByLane) unset = builder_.CreateVectorSplat(lanesOf(type), unset);
  return builder_.CreateSExt(unset, type);
}

Value* Shadows::originOfOperands(Instruction& instruction) {
  Value* origin = builder_.getInt8(0);
  for (Value* operand : operandsOf(instruction))
    origin = eitherOrigin(builder_, origin, of(operand).origin);
  return origin;
}

Shadow Shadows::ofPhi(PHINode& phi) {
  phis_.push_back(&phi);
  return {builder_.CreatePHI(typeFor(phi.getType()), phi.getNumOperands()),
          builder_.CreatePHI(builder_.getInt8Ty(), phi.getNumOperands())};
}

Shadow Shadows::ofChoice(SelectInst& choice) {
  Value* condition = choice.getCondition();
  const Shadow first = of(choice.getTrueValue()), second = of(choice.getFalseValue());
  auto chosen = [&](Value* a, Value* b) {
    return a == b ? a : builder_.CreateSelect(condition, a, b);
  };
  Value* bits = either(spread(condition, first.bits->getType()), chosen(first.bits, second.bits));
  if (condition->getType()->isVectorTy()) return remainder(bits, originOfOperands(choice));
  return {bits, eitherOrigin(builder_, of(condition).origin, chosen(first.origin, second.origin))};
}

/// Each factor is shifted by the zeros that the other is sure to end in, which for 0 is all.
Value* Shadows::bitsOfProduct(Value* a, Value* b) {
  auto shifted = [&](Value* factor, Value* other) {
    if (of(factor).isClean()) return bitsOf(factor);
    Value* ones = either(other, bitsOf(other));
    return builder_.CreateMul(bitsOf(factor), builder_.CreateAnd(ones, builder_.CreateNeg(ones)));
  };
  Value* ofFirst = shifted(a, b);
  return withCarries(builder_, either(ofFirst, shifted(b, a)));
}

/// One initialised bit in which the two differ decides it.
Value* Shadows::bitsOfEquality(Value* a, Value* b) {
  Value* unset = either(bitsOf(a), bitsOf(b));
  Value* difference = builder_.CreateXor(a, b);
  Value* isOpen = builder_.CreateIsNull(builder_.CreateAnd(difference, builder_.CreateNot(unset)));
  return builder_.CreateAnd(builder_.CreateIsNotNull(unset), isOpen);
}

/// The library's own code for it is a chain of `^`, in which nothing would be masked.
Value* Shadows::bitsOfBitselect(CallInst& call) {
  auto bits = [&](unsigned index) { return bitsOf(call.getArgOperand(index)); };
  Value* control = builder_.CreateBitCast(call.getArgOperand(2), bits(2)->getType());
  Value* ofFirst = builder_.CreateAnd(bits(0), builder_.CreateNot(control));
  return either(bits(2), either(ofFirst, builder_.CreateAnd(bits(1), control)));
}

/// Of an instruction that moves lanes. Null for any other.
Value* Shadows::bitsLeftByLanes(Instruction& instruction) {
  Type* type = typeFor(instruction.getType());
  auto value = [&](unsigned index) { return instruction.getOperand(index); };
  auto bits = [&](unsigned index) { return bitsOf(value(index)); };
  if (isa<ExtractElementInst>(instruction)) {
    Value* lane = builder_.CreateFreeze(builder_.CreateExtractElement(bits(0), value(1)));
    return either(lane, spread(value(1), type));
  }
  if (isa<InsertElementInst>(instruction)) {
    Value* lanes = builder_.CreateInsertElement(bits(0), bits(1), value(2));
    return either(lanes, spread(value(2), type));
  }
  auto* shuffle = dyn_cast<ShuffleVectorInst>(&instruction);
  if (!shuffle) return nullptr;
  // A lane that is left open is padding, as the fourth of a float3 is.
  ArrayRef<int> mask = shuffle->getShuffleMask();
  auto isChosen =
      map_to_vector(mask, [&](int lane) -> Constant* { return builder_.getInt1(lane >= 0); });
  return builder_.CreateSelect(ConstantVector::get(isChosen),
                               builder_.CreateShuffleVector(bits(0), bits(1), mask),
                               Constant::getNullValue(type));
}

/// Of an instruction that can mask or drop uninitialised bits. Null for any other.
Value* Shadows::bitsLeft(Instruction& instruction) {
  Type* type = typeFor(instruction.getType());
  auto value = [&](unsigned index) { return instruction.getOperand(index); };
  auto bits = [&](unsigned index) { return bitsOf(value(index)); };

  switch (instruction.getOpcode()) {
  case Instruction::And:
  case Instruction::Or: {
    auto unmasked = [&](unsigned own, unsigned other) {
      if (isZero(bits(own))) return bits(own);
      const bool isAnd = instruction.getOpcode() == Instruction::And;
      Value* open = isAnd ? value(other) : builder_.CreateNot(value(other));
      return builder_.CreateAnd(bits(own), either(open, bits(other)));
    };
    Value* ofFirst = unmasked(0, 1);
    return either(ofFirst, unmasked(1, 0));
  }
  case Instruction::Shl:
  case Instruction::LShr:
  case Instruction::AShr: {
    const Instruction::BinaryOps shift = cast<BinaryOperator>(instruction).getOpcode();
    Value* moved = builder_.CreateFreeze(builder_.CreateBinOp(shift, bits(0), value(1)));
    return either(moved, spread(value(1), type));
  }
  case Instruction::Mul: return bitsOfProduct(value(0), value(1));
  case Instruction::Trunc: return builder_.CreateTrunc(bits(0), type);
  case Instruction::ICmp:
    return cast<ICmpInst>(instruction).isEquality() && value(0)->getType()->isIntOrIntVectorTy()
               ? bitsOfEquality(value(0), value(1))
               : nullptr;
  case Instruction::Call:
    return builtinName(instruction) == "bitselect" ? bitsOfBitselect(cast<CallInst>(instruction))
                                                   : nullptr;
  default: return bitsLeftByLanes(instruction);
  }
}

/// Of any other, whose result has uninitialised bits if an operand has.
Value* Shadows::bitsKept(Instruction& instruction) {
  Type* type = typeFor(instruction.getType());
  auto bits = [&](unsigned index) { return bitsOf(instruction.getOperand(index)); };
  switch (instruction.getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub: return withCarries(builder_, either(bits(0), bits(1)));
  case Instruction::Xor: return either(bits(0), bits(1));
  case Instruction::ZExt: return builder_.CreateZExt(bits(0), type);
  case Instruction::SExt: return builder_.CreateSExt(bits(0), type);
  case Instruction::BitCast:
  case Instruction::Freeze: return builder_.CreateBitCast(bits(0), type);
  default: break;
  }
  Value* all = Constant::getNullValue(type);
  for (Value* operand : operandsOf(instruction)) {
    // A floating-point number is hardly ever set in part, so there is nothing to spread.
    const bool isAlike =
        operand->getType() == instruction.getType() && operand->getType()->isFPOrFPVectorTy();
    all = either(all, isAlike ? bitsOf(operand) : spread(operand, type));
  }
  return all;
}

void Shadows::propagate(Instruction& instruction) {
  if (!instruction.getType()->isSized()) return;
  if (auto* phi = dyn_cast<PHINode>(&instruction)) return set(phi, ofPhi(*phi));
  if (all_of(operandsOf(instruction), [&](Value* operand) { return of(operand).isClean(); }))
    return;
  if (auto* choice = dyn_cast<SelectInst>(&instruction)) return set(choice, ofChoice(*choice));

  Value* origin = originOfOperands(instruction);
  Value* left = bitsLeft(instruction);
  set(&instruction, left ? remainder(left, origin) : Shadow{bitsKept(instruction), origin});
}

void Shadows::completePhis() {
  for (PHINode* phi : phis_)
    for (auto [value, block] : zip(phi->incoming_values(), phi->blocks())) {
      cast<PHINode>(of(phi).bits)->addIncoming(of(value).bits, block);
      cast<PHINode>(of(phi).origin)->addIncoming(of(value).origin, block);
    }
}

} // namespace cruller::checker
