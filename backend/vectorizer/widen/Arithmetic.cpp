#include "vectorizer/widen/Arithmetic.h"

#include "vectorizer/widen/LongIntegers.h"
#include "vectorizer/widen/Transpose.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cruller::vectorizer {
namespace {

/// x86 has no vector integer division, but doubles divide 32-bit integers exactly, and never trap.
Value* widenDivision(TileBuilder& b, Instruction& division, Part part) {
  unsigned opcode = division.getOpcode();
  bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  Value *dividend = b.vector(division.getOperand(0), part), *divisor = division.getOperand(1);
  Type* type = dividend->getType();
  Type* real =
      type->getWithNewType(type->getScalarSizeInBits() <= 16 ? b.getFloatTy() : b.getDoubleTy());
  auto toReal = [&](Value* v, Type* to) {
    return isSigned ? b.CreateSIToFP(v, to) : b.CreateUIToFP(v, to);
  };

  Value* exact = toReal(dividend, real);
  if (b.shapes.isUniform(divisor) && !divisor->getType()->isVectorTy()) {
    // Half a unit further from zero, a rounded reciprocal cannot fall short of a whole quotient.
    Type* scalar = real->getScalarType();
    Value* inverse =
        b.CreateFDiv(ConstantFP::get(scalar, 1), toReal(b.scalar(divisor, part.row), scalar));
    Value* half = ConstantFP::get(real, 0.5);
    if (isSigned) half = b.CreateCopySign(half, exact);
    exact = b.CreateFMul(b.CreateFAdd(exact, half), b.CreateVectorSplat(b.tile.lanes, inverse));
  } else {
    exact = b.CreateFDiv(exact, toReal(b.vector(divisor, part), real));
  }

  Value* quotient = isSigned ? b.CreateFPToSI(exact, type) : b.CreateFPToUI(exact, type);
  if (opcode == Instruction::SDiv || opcode == Instruction::UDiv) return quotient;
  return b.CreateSub(dividend, b.CreateMul(quotient, b.vector(divisor, part)));
}

Value* widenIntrinsic(TileBuilder& b, IntrinsicInst& call, Part part) {
  Intrinsic::ID id = call.getIntrinsicID();
  if (!isTriviallyVectorizable(id) || call.getType()->isStructTy()) return nullptr;
  SmallVector<Value*> arguments;
  for (auto [i, argument] : enumerate(call.args())) {
    bool staysScalar = isVectorIntrinsicWithScalarOpAtArg(id, i, nullptr);
    if (staysScalar && !b.shapes.isUniform(argument)) return nullptr;
    arguments.push_back(staysScalar ? b.scalar(argument, part.row) : b.vector(argument, part));
  }
  return b.CreateIntrinsic(b.wideType(call.getType()), id, arguments,
                           isa<FPMathOperator>(call) ? FMFSource(&call) : FMFSource());
}

Value* widenSelect(TileBuilder& b, SelectInst& select, Part part) {
  Value* condition = select.getCondition();
  Value* wide;
  if (b.shapes.isUniform(condition) && !condition->getType()->isVectorTy()) {
    wide = b.scalar(condition, part.row);
  } else {
    wide = b.vector(condition, part);
    if (unsigned each = elementsOf(select.getType()) / elementsOf(condition->getType()); each > 1)
      wide = b.CreateShuffleVector(wide, createReplicatedMask(each, b.tile.lanes));
  }
  Value* chosen = b.vector(select.getTrueValue(), part);
  return b.CreateSelectFMF(wide, chosen, b.vector(select.getFalseValue(), part),
                           isa<FPMathOperator>(select) ? FMFSource(&select) : FMFSource());
}

Value* widenShuffle(TileBuilder& b, ShuffleVectorInst& shuffle, Part part) {
  unsigned from = elementsOf(shuffle.getOperand(0)->getType()), to = elementsOf(shuffle.getType());
  Value* first = b.vector(shuffle.getOperand(0), part);
  return b.CreateShuffleVector(first, b.vector(shuffle.getOperand(1), part),
                               shuffleMask(to * b.tile.lanes, [&](unsigned i) -> int {
                                 int source = shuffle.getMaskValue(i % to);
                                 if (source < 0) return source;
                                 return (source / from * b.tile.lanes + i / to) * from +
                                        source % from;
                               }));
}

Value* widenInsert(TileBuilder& b, InsertElementInst& insert, unsigned index, Part part) {
  unsigned each = elementsOf(insert.getType()), size = each * b.tile.lanes;
  Value* spread = b.CreateShuffleVector(b.vector(insert.getOperand(1), part),
                                        createReplicatedMask(each, b.tile.lanes));
  return b.CreateShuffleVector(
      b.vector(insert.getOperand(0), part), spread,
      shuffleMask(size, [&](unsigned i) { return i % each == index ? size + i : i; }));
}

/// The same operation on wider operands.
Value* widenElementwise(TileBuilder& b, Instruction& instruction, Part part) {
  // A scalar base lets the code generator fold it into a gather.
  bool keepsScalars = isa<GetElementPtrInst>(instruction);
  Instruction* wide = b.copy(instruction, [&](Value* operand) {
    return keepsScalars && b.shapes.isUniform(operand) ? b.scalar(operand, part.row)
                                                       : b.vector(operand, part);
  });
  wide->mutateType(b.wideType(instruction.getType()));
  wide->dropUnknownNonDebugMetadata();
  return wide;
}

std::optional<unsigned> constantIndex(const Instruction& instruction, unsigned operand) {
  auto* index = dyn_cast<ConstantInt>(instruction.getOperand(operand));
  if (!index || index->uge(elementsOf(instruction.getOperand(0)->getType()))) return std::nullopt;
  return index->getZExtValue();
}

} // namespace

Value* widenArithmetic(TileBuilder& b, Instruction& instruction, Part part) {
  if (Value* wide = widenLongOperation(b, instruction, part)) return wide;
  if (instruction.isIntDivRem() && !isa<Constant>(instruction.getOperand(1)))
    return instruction.getType()->getScalarSizeInBits() <= 32 ? widenDivision(b, instruction, part)
                                                              : nullptr;
  if (isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, FreezeInst, GetElementPtrInst,
          ExtractValueInst, InsertValueInst>(instruction))
    return widenElementwise(b, instruction, part);
  if (auto* call = dyn_cast<IntrinsicInst>(&instruction)) return widenIntrinsic(b, *call, part);
  if (auto* select = dyn_cast<SelectInst>(&instruction)) return widenSelect(b, *select, part);
  if (auto* shuffle = dyn_cast<ShuffleVectorInst>(&instruction))
    return widenShuffle(b, *shuffle, part);

  if (auto* insert = dyn_cast<InsertElementInst>(&instruction))
    if (auto index = constantIndex(instruction, 2)) return widenInsert(b, *insert, *index, part);
  if (isa<ExtractElementInst>(instruction))
    if (auto index = constantIndex(instruction, 1))
      return fieldOfRecords(b, b.vector(instruction.getOperand(0), part), b.tile.lanes, *index);
  return nullptr;
}

} // namespace cruller::vectorizer
