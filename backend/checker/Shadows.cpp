#include "checker/Shadows.h"

#include "checker/Flatten.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::checker {
namespace {

unsigned lanesOf(Type* type) {
  return type->isVectorTy() ? cast<FixedVectorType>(type)->getNumElements() : 0;
}

/// Takes one of the two, since the union of two origins would be a third.
Value* merge(IRBuilderBase& builder, Value* a, Value* b) {
  if (Shadows::isClean(a)) return b;
  if (Shadows::isClean(b) || a == b) return a;
  return builder.CreateBinaryIntrinsic(Intrinsic::umax, a, b);
}

/// Clears each byte of a shadow where that of `control` is, or is not, this value.
Value* clearWhere(IRBuilderBase& builder, Value* shadow, Value* control, CmpInst::Predicate test,
                  uint8_t value) {
  if (Shadows::isClean(shadow)) return shadow;
  auto* bytes =
      FixedVectorType::get(builder.getInt8Ty(), shadow->getType()->getPrimitiveSizeInBits() / 8);
  Value* clears = builder.CreateICmp(test, builder.CreateBitCast(control, bytes),
                                     ConstantInt::get(bytes, value));
  return builder.CreateBitCast(builder.CreateSelect(clears, Constant::getNullValue(bytes),
                                                    builder.CreateBitCast(shadow, bytes)),
                               shadow->getType());
}

} // namespace

bool Shadows::isClean(Value* shadow) {
  return isa<Constant>(shadow) && cast<Constant>(shadow)->isNullValue();
}

Type* Shadows::typeFor(Type* type) const {
  if (type->isAggregateType()) return Type::getInt8Ty(type->getContext());
  const uint64_t bits = layout_.getTypeStoreSizeInBits(type->getScalarType());
  return type->getWithNewType(Type::getIntNTy(type->getContext(), bits));
}

Value* Shadows::of(Value* value) const {
  Value* known = shadows_.lookup(value);
  return known ? known : Constant::getNullValue(typeFor(value->getType()));
}

Value* Shadows::convert(IRBuilderBase& builder, Value* shadow, Type* type) {
  if (isClean(shadow)) return Constant::getNullValue(type);
  if (lanesOf(shadow->getType()) != lanesOf(type)) {
    if (shadow->getType()->isVectorTy()) shadow = builder.CreateIntMaxReduce(shadow);
    shadow = convert(builder, shadow, type->getScalarType());
    return type->isVectorTy() ? builder.CreateVectorSplat(lanesOf(type), shadow) : shadow;
  }
  for (unsigned bits = shadow->getType()->getScalarSizeInBits();
       bits > type->getScalarSizeInBits();) {
    bits = alignTo(bits / 2, 8);
    Type* half = type->getWithNewBitWidth(bits);
    shadow = merge(builder, builder.CreateTrunc(shadow, half),
                   builder.CreateTrunc(builder.CreateLShr(shadow, bits), half));
  }
  return builder.CreateZExt(shadow, type);
}

/// Of `value & mask`, without what the mask's own shadow adds.
Value* Shadows::masked(IRBuilderBase& builder, Value* value, Value* mask) const {
  if (isClean(of(value))) return of(value);
  // Shadows know no bits, so a byte counts as set once `word & ~field` has replaced some of it.
  const bool replacesField = !isa<Constant>(mask) && match(mask, m_Not(m_Value()));
  if (replacesField) return clearWhere(builder, of(value), mask, CmpInst::ICMP_NE, 0xff);
  // An uninitialised byte is often zero, but decides nothing.
  return clearWhere(builder, of(value), builder.CreateOr(mask, of(mask)), CmpInst::ICMP_EQ, 0);
}

/// Masks, and shifts by constants, which build a word from bytes and take one apart. Null for any
/// other instruction.
Value* Shadows::computeBytewise(IRBuilderBase& builder, Instruction& instruction) const {
  Value* value = nullptr;
  const APInt* constant = nullptr;
  if (instruction.getType()->getScalarSizeInBits() % 8 != 0) return nullptr;
  if (match(&instruction, m_c_And(m_Value(value), m_APInt(constant)))) {
    APInt kept = APInt::getZero(constant->getBitWidth());
    for (unsigned bit = 0; bit < kept.getBitWidth(); bit += 8)
      if (constant->extractBitsAsZExtValue(8, bit) != 0) kept.setBits(bit, bit + 8);
    return builder.CreateAnd(of(value), kept);
  }
  if (Value* other = nullptr; match(&instruction, m_And(m_Value(value), m_Value(other))))
    return merge(builder, masked(builder, value, other), masked(builder, other, value));
  if (auto* call = dyn_cast<CallInst>(&instruction);
      call && call->getCalledFunction() && builtinName(*call->getCalledFunction()) == "bitselect") {
    Value* control = call->getArgOperand(2);
    auto unless = [&](unsigned index, uint8_t byte) {
      return clearWhere(builder, of(call->getArgOperand(index)), control, CmpInst::ICMP_EQ, byte);
    };
    return merge(builder, of(control), merge(builder, unless(0, 0xff), unless(1, 0)));
  }
  if (match(&instruction, m_Shift(m_Value(value), m_APInt(constant))) &&
      constant->ult(constant->getBitWidth())) {
    const uint64_t bits = alignDown(constant->getZExtValue(), 8);
    return instruction.getOpcode() == Instruction::Shl ? builder.CreateShl(of(value), bits)
                                                       : builder.CreateLShr(of(value), bits);
  }
  return nullptr;
}

Value* Shadows::compute(IRBuilderBase& builder, Instruction& instruction) {
  Type* type = typeFor(instruction.getType());
  Value* clean = Constant::getNullValue(type);
  auto value = [&](unsigned index) { return instruction.getOperand(index); };
  auto shadow = [&](unsigned index) { return of(value(index)); };

  switch (instruction.getOpcode()) {
  case Instruction::PHI:
    phis_.push_back(cast<PHINode>(&instruction));
    return builder.CreatePHI(type, instruction.getNumOperands());
  case Instruction::Select:
    return merge(builder, convert(builder, shadow(0), type),
                 shadow(1) == shadow(2) ? shadow(1)
                                        : builder.CreateSelect(value(0), shadow(1), shadow(2)));
  case Instruction::Mul: {
    // A factor of zero is a mask too.
    auto unlessZero = [&](unsigned own, unsigned other) -> Value* {
      if (isClean(shadow(own)) || match(value(other), m_CheckedInt(std::not_fn(&APInt::isZero))))
        return shadow(own);
      return builder.CreateSelect(
          builder.CreateIsNull(builder.CreateOr(value(other), shadow(other))), clean, shadow(own));
    };
    return merge(builder, unlessZero(0, 1), unlessZero(1, 0));
  }
  case Instruction::Trunc: return builder.CreateTrunc(shadow(0), type);
  case Instruction::BitCast:
    if (shadow(0)->getType()->getPrimitiveSizeInBits() != type->getPrimitiveSizeInBits()) break;
    return builder.CreateBitCast(shadow(0), type);
  case Instruction::ExtractElement:
    return builder.CreateFreeze(builder.CreateExtractElement(shadow(0), value(1)));
  case Instruction::InsertElement:
    return builder.CreateInsertElement(shadow(0), shadow(1), value(2));
  case Instruction::ShuffleVector: {
    // A lane that is left open is padding, as the fourth of a float3 is.
    ArrayRef<int> mask = cast<ShuffleVectorInst>(instruction).getShuffleMask();
    auto chosen =
        map_to_vector(mask, [&](int lane) -> Constant* { return builder.getInt1(lane >= 0); });
    return builder.CreateSelect(ConstantVector::get(chosen),
                                builder.CreateShuffleVector(shadow(0), shadow(1), mask), clean);
  }
  default:
    if (Value* exact = computeBytewise(builder, instruction)) return exact;
  }
  Value* any = clean;
  for (Value* operand : instruction.operands())
    if (operand->getType()->isSized())
      any = merge(builder, any, convert(builder, of(operand), type));
  return any;
}

void Shadows::propagate(IRBuilderBase& builder, Instruction& instruction) {
  if (instruction.getType()->isSized()) set(&instruction, compute(builder, instruction));
}

void Shadows::completePhis() {
  for (PHINode* phi : phis_)
    for (auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
      cast<PHINode>(of(phi))->addIncoming(of(value), block);
}

} // namespace cruller::checker
