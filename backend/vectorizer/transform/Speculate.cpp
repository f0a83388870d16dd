// A strided value that does not wrap lies between those of its first and last lanes, so each check
// costs a few scalar instructions, whatever the width of the tile.

#include "vectorizer/transform/Speculate.h"

#include "vectorizer/Markers.h"
#include "vectorizer/analysis/Restart.h"
#include "vectorizer/analysis/Shapes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::vectorizer {
namespace {

/// Each round lets the results of the one before be speculated on.
constexpr unsigned maxRounds = 6;
constexpr unsigned deepestChain = 12;

/// A value no larger than this is a position in a work-group, where borders are never far.
constexpr unsigned shortRangeBits = 17;

class Round {
public:
  Round(const BlockOrder& order, Instruction& horizon, Orientation orientation, unsigned lanes,
        unsigned& widest)
      : order(order), horizon(horizon), shapes(order, Axis::lanes(orientation.lanes)),
        rowShapes(order, Axis::rows(orientation.rows)), builder(horizon.getContext()), lanes(lanes),
        widest(widest) {}

  bool speculateOnLanes() {
    for (BasicBlock* block : order.blocks())
      for (Instruction* instruction : to_vector(make_pointer_range(*block)))
        if (Value* simpler = simplify(*instruction)) replacements.insert({instruction, simpler});
    // A later one may be replaced by an earlier one.
    for (auto [instruction, simpler] : reverse(replacements))
      instruction->replaceAllUsesWith(simpler);
    return !replacements.empty();
  }

  /// Rows share their masks, so all must branch alike.
  void speculateOnRows() {
    for (BasicBlock* block : order.blocks())
      if (auto* branch = dyn_cast<BranchInst>(block->getTerminator());
          branch && branch->isConditional())
        shareAmongRows(branch->getOperandUse(0));
  }

private:
  void shareAmongRows(Use& use) {
    auto* condition = dyn_cast<Instruction>(use.get());
    if (!condition || rowShapes.isUniform(condition)) return;
    if (!shapes.isUniform(condition)) {
      if (match(condition, m_LogicalOp()))
        for (Use& operand : condition->operands()) shareAmongRows(operand);
      return;
    }
    if (!followsFromPosition(condition, deepestChain) ||
        !placeChecks(*cast<Instruction>(use.getUser()), {condition}))
      return;
    Value* shared = emit(builder, Marker::FirstRow, condition);
    require(builder.CreateICmpEQ(condition, shared));
    use.set(shared);
  }

  /// As opposed to data, which differs from row to row without any pattern.
  bool followsFromPosition(const Value* value, unsigned depth) const {
    if (rowShapes.of(value).isStrided()) return true;
    auto* instruction = cast<Instruction>(value);
    return depth > 0 && !isa<PHINode>(instruction) && !instruction->mayReadFromMemory() &&
           all_of(instruction->operands(),
                  [&](Value* v) { return followsFromPosition(v, depth - 1); });
  }

  Value* simplify(Instruction& instruction) {
    Shape shape = shapes.of(&instruction);
    bool wrapsOften =
        shape.bits() < trustedAddressBits && match(&instruction, m_And(m_Value(), m_LowBitMask()));
    if (instruction.use_empty() || !(shape.isVarying() || wrapsOften)) return nullptr;
    if (isa<ICmpInst>(instruction) && isLikelyUniform(instruction))
      return expectUniform(instruction);
    if (auto* select = dyn_cast<SelectInst>(&instruction)) return simplifySelect(*select);
    if (!isa<ICmpInst, BinaryOperator, MinMaxIntrinsic>(instruction) &&
        !match(&instruction, m_Intrinsic<Intrinsic::abs>()))
      return nullptr;

    if (auto* compare = dyn_cast<ICmpInst>(&instruction); compare && movesInStep(*compare))
      return compareInFirstLane(*compare);

    // One operand moves along the row, and the other is the bound that it is held against.
    unsigned movingIndex = shapes.isUniform(instruction.getOperand(0)) ? 1 : 0;
    moving = instruction.getOperand(movingIndex);
    bound = instruction.getOperand(1 - movingIndex);
    if (!shapes.isUniform(bound) || !movesSlowly(moving)) return nullptr;
    const Loop* loop = order.loops().getLoopFor(instruction.getParent());
    if (loop && !loop->getOutermostLoop()->isLoopInvariant(bound)) return nullptr;

    if (auto* compare = dyn_cast<ICmpInst>(&instruction)) return simplifyCompare(*compare, loop);
    if (auto* call = dyn_cast<IntrinsicInst>(&instruction)) return simplifyClamp(*call);
    if (movingIndex == 1 && !instruction.isCommutative()) return nullptr;
    return simplifyArithmetic(cast<BinaryOperator>(instruction));
  }

  bool movesInStep(const ICmpInst& compare) const {
    return all_of(compare.operands(), [&](const Value* operand) { return movesSlowly(operand); }) &&
           shapes.of(compare.getOperand(0)).stride() == shapes.of(compare.getOperand(1)).stride();
  }

  /// As in `for (i = x - r; i <= x + r; i++)`.
  Value* compareInFirstLane(ICmpInst& compare) {
    if (!placeChecks(compare, {compare.getOperand(0), compare.getOperand(1)})) return nullptr;
    std::array<Value*, 2> sides;
    for (auto [side, operand] : zip(sides, compare.operands())) {
      moving = operand;
      side = requireLinear(!compare.isUnsigned()).first;
    }
    return builder.CreateICmp(compare.getPredicate(), sides[0], sides[1]);
  }

  bool movesSlowly(const Value* value) const {
    Shape shape = shapes.of(value);
    return value->getType()->isIntegerTy() && value->getType()->getIntegerBitWidth() >= 16 &&
           shape.isStrided() && shape.stride() >= -16 && shape.stride() <= 16 &&
           canCheckLinear(value, deepestChain);
  }

  bool isShortRange(const Instruction& user) const {
    return ComputeMaxSignificantBits(moving, user.getDataLayout()) <= shortRangeBits;
  }

  Value* simplifyCompare(ICmpInst& compare, const Loop* loop) {
    if (isShortRange(compare) && (compare.isEquality() || isa<Constant>(bound))) return nullptr;
    if (loop && decidesExit(compare, *loop, 3) && !leapsOverTiles(*loop)) return nullptr;
    if (compare.isEquality() && isPastHorizon(compare)) return nullptr;
    if (!placeChecks(compare, {moving, bound})) return nullptr;

    auto [low, high] = requireLinear(!compare.isUnsigned());
    if (compare.isEquality()) {
      require(
          builder.CreateOr(builder.CreateICmpSLT(high, bound), builder.CreateICmpSGT(low, bound)));
      return builder.getInt1(compare.getPredicate() == ICmpInst::ICMP_NE);
    }
    Value* result = applyTo(compare, low);
    require(builder.CreateICmpEQ(result, applyTo(compare, high)));
    return result;
  }

  bool decidesExit(const Instruction& condition, const Loop& loop, unsigned depth) const {
    return any_of(condition.users(), [&](const User* user) {
      auto* next = cast<Instruction>(user);
      if (next->isTerminator()) return loop.contains(next) && loop.isLoopExiting(next->getParent());
      return depth > 0 && next->getType()->isIntegerTy(1) && decidesExit(*next, loop, depth - 1);
    });
  }

  /// A counter that advances by the size of the range meets its bound inside few tiles; one that
  /// advances by 1 does in all.
  bool leapsOverTiles(const Loop& loop) const {
    const Value *count, *step;
    if (!match(moving, m_c_Add(m_Value(), m_CombineAnd(m_Value(count),
                                                       m_c_Add(m_IsPhiOf(loop), m_Value(step))))))
      return false;
    auto* constant = dyn_cast<ConstantInt>(step);
    return !constant || constant->getValue().abs().uge(8 * maxTileWidth);
  }

  struct IsPhiOf {
    const Loop& loop;
    bool match(const Value* value) const {
      return isa<PHINode>(value) && cast<PHINode>(value)->getParent() == loop.getHeader();
    }
  };
  static IsPhiOf m_IsPhiOf(const Loop& loop) { return {loop}; }

  /// A choice by position between a moving value and a fixed one, or its mirror image, is a border
  /// case written out.
  Value* simplifySelect(SelectInst& select) {
    Value* condition = select.getCondition();
    Shape ifTrue = shapes.of(select.getTrueValue()), ifFalse = shapes.of(select.getFalseValue());
    if (!shapes.isUniform(condition) || !ifTrue.isStrided() || !ifFalse.isStrided() ||
        !testsPosition(condition, deepestChain) || !placeChecks(select, {condition}))
      return nullptr;
    bool expected =
        ifFalse.isUniform() || (!ifTrue.isUniform() && ifTrue.stride() > ifFalse.stride());
    require(expected ? condition : builder.CreateNot(condition));
    return expected ? select.getTrueValue() : select.getFalseValue();
  }

  static bool testsPosition(const Value* condition, unsigned depth) {
    auto* instruction = dyn_cast<Instruction>(condition);
    if (!instruction || depth == 0 || !condition->getType()->isIntegerTy(1)) return false;
    return !isa<PHINode>(instruction) && any_of(instruction->operands(), [&](const Value* operand) {
      return markerOf(operand) == Marker::FirstLane || markerOf(operand) == Marker::LastLane ||
             testsPosition(operand, depth / 2);
    });
  }

  /// min, max and abs most likely leave the moving value as it is.
  Value* simplifyClamp(IntrinsicInst& clamp) {
    if ((isShortRange(clamp) && isa<Constant>(bound)) || !placeChecks(clamp, {moving, bound}))
      return nullptr;
    auto* minMax = dyn_cast<MinMaxIntrinsic>(&clamp);
    auto [low, high] = requireLinear(!minMax || minMax->isSigned());
    if (!minMax)
      require(builder.CreateIsNotNeg(low));
    else
      require(builder.CreateICmp(ICmpInst::getNonStrictPredicate(minMax->getPredicate()),
                                 ICmpInst::isLT(minMax->getPredicate()) ? high : low, bound));
    return moving;
  }

  /// A quotient most likely stays the same, and a remainder moves along with the dividend.
  Value* simplifyArithmetic(BinaryOperator& operation) {
    unsigned opcode = operation.getOpcode();
    bool isShift = opcode == Instruction::LShr || opcode == Instruction::AShr;
    if (!isShift && !operation.isIntDivRem() && !operation.isBitwiseLogicOp()) return nullptr;
    if (auto* constant = dyn_cast<ConstantInt>(bound);
        constant && !fitsPeriod(opcode, constant->getValue()))
      return nullptr;
    // Its divisor may be known to be nonzero only here.
    if (operation.isIntDivRem() && isPastHorizon(operation) &&
        !isSafeToSpeculativelyExecute(&operation))
      return nullptr;
    if (!placeChecks(operation, {moving, bound})) return nullptr;

    bool isSigned = is_contained({Instruction::SDiv, Instruction::SRem, Instruction::AShr}, opcode);
    auto [low, high] = requireLinear(isSigned);
    Value* atLow = applyTo(operation, low);
    bool isUniform = isShift || opcode == Instruction::SDiv || opcode == Instruction::UDiv;
    if (operation.isBitwiseLogicOp()) {
      isUniform = opcode == Instruction::And && selectsHighBits(operation);
      requireUntouched(low, high, opcode == Instruction::And && !isUniform);
    } else if (isUniform) {
      require(builder.CreateICmpEQ(atLow, applyTo(operation, high)));
    } else {
      require(builder.CreateICmpEQ(builder.CreateSub(applyTo(operation, high), atLow),
                                   builder.CreateSub(high, low)));
    }
    return isUniform ? atLow : builder.CreateAdd(moving, builder.CreateSub(atLow, low));
  }

  /// Whether an `and` is meant to test or keep high bits, and not to take a remainder.
  bool selectsHighBits(const BinaryOperator& operation) const {
    if (auto* constant = dyn_cast<ConstantInt>(bound)) return !constant->getValue()[0];
    return match(bound, m_Neg(m_Value())) || match(bound, m_Shl(m_Value(), m_Value())) ||
           all_of(operation.users(), IsaPred<ICmpInst>);
  }

  /// Requires the bound to be all ones, or all zeros, in the bits that change along the row.
  void requireUntouched(Value* low, Value* high, bool ones) {
    Value* changing =
        builder.CreateLShr(Constant::getAllOnesValue(low->getType()),
                           builder.CreateBinaryIntrinsic(
                               Intrinsic::ctlz, builder.CreateXor(low, high), builder.getTrue()));
    require(
        builder.CreateIsNull(builder.CreateAnd(ones ? builder.CreateNot(bound) : bound, changing)));
  }

  /// Whether a row fits in the stretch over which the result is simple. Narrows the tile if need
  /// be.
  bool fitsPeriod(unsigned opcode, const APInt& constant) {
    uint64_t period;
    if (opcode == Instruction::LShr || opcode == Instruction::AShr)
      period = uint64_t(1) << constant.getLimitedValue(32);
    else if (Instruction::isBitwiseLogicOp(opcode))
      period = uint64_t(1) << std::min(
                   32u, std::max(constant.countr_zero(),
                                 opcode == Instruction::And ? constant.countr_one() : 0));
    else
      period = constant.abs().getLimitedValue(UINT32_MAX) / (constant.isPowerOf2() ? 1 : 4);

    uint64_t width = bit_floor(period / std::abs(shapes.of(moving).stride()));
    if (width < lanes) return false;
    widest = std::min<uint64_t>(widest, width);
    return true;
  }

  bool isLikelyUniform(const Instruction& condition) const {
    return any_of(condition.users(), [](const User* user) {
      return cast<Instruction>(user)->hasMetadata(likelyUniformMetadata);
    });
  }

  Value* expectUniform(Instruction& condition) {
    if (isPastHorizon(condition)) return nullptr;
    builder.SetInsertPoint(&condition);
    Value* holds = builder.Insert(condition.clone());
    Value* somewhere = emit(builder, Marker::Any, holds);
    require(builder.CreateXor(somewhere, emit(builder, Marker::Any, builder.CreateNot(holds))));
    return somewhere;
  }

  Value* applyTo(const Instruction& instruction, Value* operand) {
    Instruction* copy = instruction.clone();
    copy->replaceUsesOfWith(moving, operand);
    copy->dropPoisonGeneratingFlags();
    return builder.Insert(copy);
  }

  void require(Value* condition) { emit(builder, Marker::Require, condition); }

  bool canCheckLinear(const Value* value, unsigned depth) const {
    if (shapes.of(value).isExact()) return true;
    auto* instruction = cast<Instruction>(value);
    return depth > 0 && isa<BinaryOperator, CastInst>(instruction) &&
           value->getType()->isIntegerTy() &&
           all_of(instruction->operands(), [&](Value* v) { return canCheckLinear(v, depth - 1); });
  }

  /// Requires that the moving value does not wrap, and returns its least and its greatest.
  std::pair<Value*, Value*> requireLinear(bool isSigned) {
    requireExact(moving);
    Value *low = emit(builder, Marker::FirstLane, moving),
          *high = emit(builder, Marker::LastLane, moving);
    if (shapes.of(moving).stride() < 0) std::swap(low, high);
    require(isSigned ? builder.CreateICmpSLE(low, high) : builder.CreateICmpULE(low, high));
    return {low, high};
  }

  /// Each step on the way is checked, since two wraps could cancel in the last lane alone.
  void requireExact(Value* value) {
    Shape shape = shapes.of(value);
    if (shape.isExact()) return;
    for (Value* operand : cast<Instruction>(value)->operands()) requireExact(operand);
    Value* steps = builder.CreateSub(emit(builder, Marker::Width), builder.getInt64(1));
    Value* span = builder.CreateTrunc(builder.CreateMul(steps, builder.getInt64(shape.stride())),
                                      value->getType());
    Value* first = emit(builder, Marker::FirstLane, value);
    require(builder.CreateICmpEQ(builder.CreateAdd(first, span),
                                 emit(builder, Marker::LastLane, value)));
  }

  bool isPastHorizon(const Instruction& instruction) const {
    return order.precedes(horizon, instruction);
  }

  /// Points the builder at a place for checks on the operands: just before their user, or if that
  /// is too late, in the entry block.
  bool placeChecks(Instruction& user, ArrayRef<Value*> operands) {
    if (!isPastHorizon(user)) {
      builder.SetInsertPoint(&user);
      return true;
    }
    Instruction* early =
        horizon.getParent()->isEntryBlock() ? &horizon : order.blocks().front()->getTerminator();
    if (!all_of(operands, [&](Value* v) { return canMove(v, *early, deepestChain); })) return false;
    for (Value* operand : operands) move(operand, *early);
    builder.SetInsertPoint(early);
    return true;
  }

  static Instruction* ifLater(Value* value, const Instruction& place) {
    auto* instruction = dyn_cast<Instruction>(value);
    bool isEarlier = instruction && instruction->getParent() == place.getParent() &&
                     instruction->comesBefore(&place);
    return isEarlier ? nullptr : instruction;
  }

  bool canMove(Value* value, const Instruction& place, unsigned depth) const {
    Instruction* instruction = ifLater(value, place);
    return !instruction ||
           (depth > 0 && !replacements.contains(instruction) && !instruction->mayReadFromMemory() &&
            isSafeToSpeculativelyExecute(instruction) &&
            all_of(instruction->operands(),
                   [&](Value* v) { return canMove(v, place, depth - 1); }));
  }

  static void move(Value* value, Instruction& place) {
    if (Instruction* instruction = ifLater(value, place)) {
      for (Value* operand : instruction->operands()) move(operand, place);
      instruction->moveBefore(place.getIterator());
    }
  }

  const BlockOrder& order;
  Instruction& horizon;
  Shapes shapes, rowShapes;
  IRBuilder<> builder;
  unsigned lanes;
  unsigned& widest;
  /// Made at the end of the round, since the shapes know nothing of the new values.
  MapVector<Instruction*, Value*> replacements;
  Value *moving = nullptr, *bound = nullptr;
};

/// Past this, a tile cannot be given up, or has done too much work to throw away.
Instruction& findHorizon(const BlockOrder& order, AAResults& aliases) {
  Instruction* horizon = &findPointOfNoReturn(order, aliases);
  for (const Loop* loop : order.loops())
    if (Instruction& end = loop->getLoopLatch()->back(); order.precedes(end, *horizon))
      horizon = &end;
  return *horizon;
}

} // namespace

bool requiresTooLate(const BlockOrder& order, AAResults& aliases) {
  Instruction& limit = findPointOfNoReturn(order, aliases);
  return any_of(instructions(limit.getFunction()), [&](const Instruction& instruction) {
    return markerOf(&instruction) == Marker::Require && order.precedes(limit, instruction);
  });
}

unsigned speculate(const BlockOrder& order, AAResults& aliases, Orientation orientation,
                   unsigned lanes) {
  unsigned widest = maxTileWidth;
  Instruction& horizon = findHorizon(order, aliases);
  for (unsigned i = 0; i < maxRounds; ++i)
    if (!Round(order, horizon, orientation, lanes, widest).speculateOnLanes()) break;
  Round(order, horizon, orientation, lanes, widest).speculateOnRows();
  return widest;
}

} // namespace cruller::vectorizer
