#include "vectorizer/transform/Speculate.h"

#include "passes/Primitives.h"
#include "vectorizer/Markers.h"
#include "vectorizer/analysis/Restart.h"
#include "vectorizer/transform/Checks.h"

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

/// A value no larger than this is a position in a work-group, where borders are never far.
constexpr unsigned shortRangeBits = 17;

/// Such a value is the same in all sub-groups, so one that met a border would do so in every tile.
bool followsFromLaneAlone(const Value* value) {
  SetVector<const Value*> sources;
  sources.insert(value);
  bool fromLane = false;
  for (size_t i = 0; i < sources.size(); ++i) {
    using enum passes::Primitive;
    auto primitive = passes::primitiveOf(sources[i]);
    if (primitive == GlobalId || primitive == LocalId || primitive == GroupId) return false;
    fromLane |= primitive == SubGroupLocalId;
    if (isa<BinaryOperator, CastInst, PHINode>(sources[i]))
      sources.insert_range(cast<User>(sources[i])->operand_values());
  }
  return fromLane;
}

class Round {
public:
  Round(const BlockOrder& order, Instruction& horizon, Orientation orientation, unsigned lanes,
        unsigned& widest)
      : order(order), shapes(order, Axis::lanes(orientation.lanes)),
        rowShapes(order, Axis::rows(orientation.rows)), builder(order, shapes, horizon),
        lanes(lanes), widest(widest) {}

  bool speculateOnLanes() {
    // They wait until the end, since the shapes know nothing of the new values.
    SmallVector<std::pair<Instruction*, Value*>> replacements;
    for (BasicBlock* block : order.blocks())
      for (Instruction* instruction : to_vector(make_pointer_range(*block)))
        if (Value* simpler = simplify(*instruction)) {
          replacements.emplace_back(instruction, simpler);
          builder.pin(instruction);
        }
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
        !builder.place(*cast<Instruction>(use.getUser()), {condition}))
      return;
    Value* shared = emit(builder, Marker::FirstRow, condition);
    builder.require(builder.CreateICmpEQ(condition, shared));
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
    Value *moving = instruction.getOperand(movingIndex),
          *bound = instruction.getOperand(1 - movingIndex);
    if (!shapes.isUniform(bound) || !movesSlowly(moving) || followsFromLaneAlone(moving))
      return nullptr;
    const Loop* loop = order.loops().getLoopFor(instruction.getParent());
    if (loop && !loop->getOutermostLoop()->isLoopInvariant(bound)) return nullptr;

    if (auto* compare = dyn_cast<ICmpInst>(&instruction))
      return simplifyCompare(*compare, moving, bound, loop);
    if (auto* call = dyn_cast<IntrinsicInst>(&instruction))
      return simplifyClamp(*call, moving, bound);
    if (movingIndex == 1 && !instruction.isCommutative()) return nullptr;
    return simplifyArithmetic(cast<BinaryOperator>(instruction), moving, bound);
  }

  bool movesInStep(const ICmpInst& compare) const {
    return all_of(compare.operands(), [&](const Value* operand) { return movesSlowly(operand); }) &&
           shapes.of(compare.getOperand(0)).stride() == shapes.of(compare.getOperand(1)).stride();
  }

  /// As in `for (i = x - r; i <= x + r; i++)`.
  Value* compareInFirstLane(ICmpInst& compare) {
    if (!builder.place(compare, {compare.getOperand(0), compare.getOperand(1)})) return nullptr;
    std::array<Value*, 2> sides;
    for (auto [side, operand] : zip(sides, compare.operands())) {
      side = builder.requireLinear(operand, !compare.isUnsigned()).first;
    }
    return builder.CreateICmp(compare.getPredicate(), sides[0], sides[1]);
  }

  bool movesSlowly(const Value* value) const {
    Shape shape = shapes.of(value);
    return value->getType()->isIntegerTy() && value->getType()->getIntegerBitWidth() >= 16 &&
           shape.isStrided() && shape.stride() >= -16 && shape.stride() <= 16 &&
           builder.canCheckLinear(value);
  }

  static bool isShortRange(const Value* moving, const Instruction& user) {
    return ComputeMaxSignificantBits(moving, user.getDataLayout()) <= shortRangeBits;
  }

  Value* simplifyCompare(ICmpInst& compare, Value* moving, Value* bound, const Loop* loop) {
    if (isShortRange(moving, compare) && (compare.isEquality() || isa<Constant>(bound)))
      return nullptr;
    if (loop && decidesExit(compare, *loop, 3) && !leapsOverTiles(moving, *loop)) return nullptr;
    if (compare.isEquality() && builder.isPastHorizon(compare)) return nullptr;
    if (!builder.place(compare, {moving, bound})) return nullptr;

    auto [low, high] = builder.requireLinear(moving, !compare.isUnsigned());
    if (compare.isEquality()) {
      builder.require(
          builder.CreateOr(builder.CreateICmpSLT(high, bound), builder.CreateICmpSGT(low, bound)));
      return builder.getInt1(compare.getPredicate() == ICmpInst::ICMP_NE);
    }
    Value* result = applyTo(compare, moving, low);
    builder.require(builder.CreateICmpEQ(result, applyTo(compare, moving, high)));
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
  static bool leapsOverTiles(const Value* moving, const Loop& loop) {
    return any_of(loop.getHeader()->phis(), [&](const PHINode& counter) {
      const Value* step;
      if (!match(moving, m_c_Add(m_Value(), m_c_Add(m_Specific(&counter), m_Value(step)))))
        return false;
      auto* constant = dyn_cast<ConstantInt>(step);
      return !constant || constant->getValue().abs().uge(8 * maxTileWidth);
    });
  }

  /// A choice by position between a moving value and a fixed one, or its mirror image, is a border
  /// case written out.
  Value* simplifySelect(SelectInst& select) {
    Value* condition = select.getCondition();
    Shape ifTrue = shapes.of(select.getTrueValue()), ifFalse = shapes.of(select.getFalseValue());
    if (!shapes.isUniform(condition) || !ifTrue.isStrided() || !ifFalse.isStrided() ||
        !testsPosition(condition, deepestChain) || !builder.place(select, {condition}))
      return nullptr;
    bool expected =
        ifFalse.isUniform() || (!ifTrue.isUniform() && ifTrue.stride() > ifFalse.stride());
    builder.require(expected ? condition : builder.CreateNot(condition));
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
  Value* simplifyClamp(IntrinsicInst& clamp, Value* moving, Value* bound) {
    if ((isShortRange(moving, clamp) && isa<Constant>(bound)) ||
        !builder.place(clamp, {moving, bound}))
      return nullptr;
    auto* minMax = dyn_cast<MinMaxIntrinsic>(&clamp);
    auto [low, high] = builder.requireLinear(moving, !minMax || minMax->isSigned());
    if (!minMax)
      builder.require(builder.CreateIsNotNeg(low));
    else
      builder.require(builder.CreateICmp(ICmpInst::getNonStrictPredicate(minMax->getPredicate()),
                                         ICmpInst::isLT(minMax->getPredicate()) ? high : low,
                                         bound));
    return moving;
  }

  /// A quotient most likely stays the same, and a remainder moves along with the dividend.
  Value* simplifyArithmetic(BinaryOperator& operation, Value* moving, Value* bound) {
    unsigned opcode = operation.getOpcode();
    bool isShift = opcode == Instruction::LShr || opcode == Instruction::AShr;
    if (!isShift && !operation.isIntDivRem() && !operation.isBitwiseLogicOp()) return nullptr;
    if (auto* constant = dyn_cast<ConstantInt>(bound);
        constant && !fitsPeriod(opcode, shapes.of(moving).stride(), constant->getValue()))
      return nullptr;
    // Its divisor may be known to be nonzero only here.
    if (operation.isIntDivRem() && builder.isPastHorizon(operation) &&
        !isSafeToSpeculativelyExecute(&operation))
      return nullptr;
    if (!builder.place(operation, {moving, bound})) return nullptr;

    bool isSigned = is_contained({Instruction::SDiv, Instruction::SRem, Instruction::AShr}, opcode);
    auto [low, high] = builder.requireLinear(moving, isSigned);
    Value* atLow = applyTo(operation, moving, low);
    bool isUniform = isShift || opcode == Instruction::SDiv || opcode == Instruction::UDiv;
    if (operation.isBitwiseLogicOp()) {
      isUniform = opcode == Instruction::And && selectsHighBits(operation, bound);
      requireUntouched(bound, low, high, opcode == Instruction::And && !isUniform);
    } else if (isUniform) {
      builder.require(builder.CreateICmpEQ(atLow, applyTo(operation, moving, high)));
    } else {
      builder.require(
          builder.CreateICmpEQ(builder.CreateSub(applyTo(operation, moving, high), atLow),
                               builder.CreateSub(high, low)));
    }
    return isUniform ? atLow : builder.CreateAdd(moving, builder.CreateSub(atLow, low));
  }

  /// Whether an `and` is meant to test or keep high bits, and not to take a remainder.
  static bool selectsHighBits(const BinaryOperator& operation, const Value* bound) {
    if (auto* constant = dyn_cast<ConstantInt>(bound)) return !constant->getValue()[0];
    return match(bound, m_Neg(m_Value())) || match(bound, m_Shl(m_Value(), m_Value())) ||
           all_of(operation.users(), IsaPred<ICmpInst>);
  }

  /// Requires the bound to be all ones, or all zeros, in the bits that change along the row.
  void requireUntouched(Value* bound, Value* low, Value* high, bool ones) {
    Value* changing =
        builder.CreateLShr(Constant::getAllOnesValue(low->getType()),
                           builder.CreateBinaryIntrinsic(
                               Intrinsic::ctlz, builder.CreateXor(low, high), builder.getTrue()));
    builder.require(
        builder.CreateIsNull(builder.CreateAnd(ones ? builder.CreateNot(bound) : bound, changing)));
  }

  /// Whether a row fits in the stretch over which the result is simple. Narrows the tile if need
  /// be.
  bool fitsPeriod(unsigned opcode, int64_t stride, const APInt& constant) {
    uint64_t period;
    if (opcode == Instruction::LShr || opcode == Instruction::AShr)
      period = uint64_t(1) << constant.getLimitedValue(32);
    else if (Instruction::isBitwiseLogicOp(opcode))
      period = uint64_t(1) << std::min(
                   32u, std::max(constant.countr_zero(),
                                 opcode == Instruction::And ? constant.countr_one() : 0));
    else
      period = constant.abs().getLimitedValue(UINT32_MAX) / (constant.isPowerOf2() ? 1 : 4);

    uint64_t width = bit_floor(period / std::abs(stride));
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
    if (builder.isPastHorizon(condition)) return nullptr;
    builder.SetInsertPoint(&condition);
    Value* holds = builder.Insert(condition.clone());
    Value* somewhere = emit(builder, Marker::Any, holds);
    builder.require(
        builder.CreateXor(somewhere, emit(builder, Marker::Any, builder.CreateNot(holds))));
    return somewhere;
  }

  Value* applyTo(const Instruction& instruction, Value* moving, Value* operand) {
    Instruction* copy = instruction.clone();
    copy->replaceUsesOfWith(moving, operand);
    copy->dropPoisonGeneratingFlags();
    return builder.Insert(copy);
  }

  const BlockOrder& order;
  Shapes shapes, rowShapes;
  CheckBuilder builder;
  unsigned lanes;
  unsigned& widest;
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
