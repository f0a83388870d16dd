// The figures are typical of x86 cores since Skylake and Zen 2. Only their proportions matter.

#include "vectorizer/analysis/CostModel.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::vectorizer {
namespace {

constexpr double vectorsPerCycle = 2.5;
constexpr double instructionsPerCycle = 4;

/// How far ahead the core finds independent work by itself.
constexpr double lookAhead = 32;

/// The scalar instructions that move on to the next tile.
constexpr double tileOverhead = 12;

bool isCold(const BasicBlock& block) {
  return any_of(block, [](const Instruction& instruction) {
    return isa<CallInst>(instruction) && cast<CallInst>(instruction).hasFnAttr(Attribute::Cold);
  });
}

bool isRotate(const Instruction& instruction) {
  return match(&instruction, m_FShl(m_Value(), m_Value(), m_Value())) ||
         match(&instruction, m_FShr(m_Value(), m_Value(), m_Value()));
}

} // namespace

bool usesDivider(const Instruction& instruction) {
  return instruction.getOpcode() == Instruction::FDiv || instruction.isIntDivRem() ||
         match(&instruction, m_Sqrt(m_Value()));
}

double costOf(AccessPattern pattern) {
  switch (pattern) {
  case AccessPattern::Uniform: return 1;
  case AccessPattern::Contiguous: return 2;
  case AccessPattern::Spaced: return 5;
  case AccessPattern::Scattered: return 16;
  }
}

CostModel::CostModel(const BlockOrder& order, Orientation orientation, VectorUnit unit)
    : shapes(order, Axis::lanes(orientation.lanes)), rowShapes(order, Axis::rows(orientation.rows)),
      unit(unit) {
  MapVector<const Loop*, SmallVector<const BasicBlock*>> bodies;
  for (const BasicBlock* block : order.blocks())
    if (!isCold(*block)) bodies[order.loops().getLoopFor(block)].push_back(block);
  for (auto& [loop, blocks] : bodies) {
    Span& span = spans.emplace_back();
    span.weight = order.weightOf(blocks.front());
    for (const Loop* around = loop; around; around = around->getParentLoop())
      span.diverges |= shapes.diverges(*around);
    if (!loop) span.operations.push_back({Operation::Scalar, tileOverhead, 0, false});
    survey(blocks, span);
  }
}

// Values from outside the span are left out of the pressure: they can be operands in memory.
void CostModel::survey(ArrayRef<const BasicBlock*> blocks, Span& span) const {
  struct State {
    unsigned usesLeft;
    double ready;
    /// Counting from the loop's phis, if it depends on one.
    std::optional<double> carried;
  };
  DenseMap<const Value*, State> states;
  auto change = [&](const Value* value, int sign) {
    if (unsigned bits = bitsOf(value); bits != 0 && !value->getType()->isPointerTy())
      span.changes.push_back({sign, bits, !rowShapes.isUniform(value)});
  };

  for (const BasicBlock* block : blocks) {
    for (const Instruction& instruction : *block) {
      span.operations.push_back(describe(instruction));
      if (instruction.isTerminator() && shapes.diverges(block))
        span.operations.push_back({Operation::Vector, 3, 32, false});

      State state{instruction.getNumUses(), 0};
      if (isa<PHINode>(instruction) && block == blocks.front()) state.carried = 0;
      for (const Value* operand : instruction.operands()) {
        auto found = states.find(operand);
        if (found == states.end()) continue;
        state.ready = std::max(state.ready, found->second.ready);
        state.carried = std::max(state.carried, found->second.carried);
        if (--found->second.usesLeft == 0) change(operand, -1);
      }
      if (!shapes.of(&instruction).isVarying() || instruction.use_empty()) continue;

      double latency = latencyOf(instruction);
      span.criticalPath = std::max(span.criticalPath, state.ready += latency);
      if (state.carried) {
        *state.carried += latency;
        if (any_of(instruction.users(), [&](const User* user) {
              return isa<PHINode>(user) && cast<PHINode>(user)->getParent() == blocks.front();
            }))
          span.recurrence = std::max(span.recurrence, *state.carried);
      }
      states[&instruction] = state;
      change(&instruction, 1);
    }
  }
}

CostModel::Operation CostModel::describe(const Instruction& instruction) const {
  bool perRow = !rowShapes.isUniform(&instruction);
  unsigned bits = bitsOf(&instruction);
  for (const Value* operand : instruction.operands()) {
    if (!operand->getType()->isPointerTy()) bits = std::max(bits, bitsOf(operand));
    perRow |= instruction.getType()->isVoidTy() && !rowShapes.isUniform(operand);
  }

  if (actsPerItem(instruction)) return {Operation::EachLane, 5, bits, true};
  if (isa<LoadInst, StoreInst>(instruction)) {
    AccessPattern pattern = patternOf(instruction, shapes);
    if (pattern == AccessPattern::Scattered)
      return {Operation::EachLane, 2, bits, perRow, rowsPerBlock(instruction, shapes, rowShapes)};
    if (pattern == AccessPattern::Uniform) return {Operation::Scalar, 2, bits, perRow};
    return {Operation::Vector, costOf(pattern), std::max(bits, 8u), perRow};
  }
  if (isa<PHINode, GetElementPtrInst, BitCastInst, FreezeInst>(instruction))
    return {Operation::Scalar, 0, 0, false};
  if (bits == 0) return {Operation::Scalar, isa<CastInst>(instruction) ? 0.0 : 1.0, 0, perRow};
  double cost = usesDivider(instruction)                          ? 10
                : isRotate(instruction) && !unit.hasMaskRegisters ? 3
                                                                  : 1;
  return {Operation::Vector, cost, bits, perRow};
}

double CostModel::latencyOf(const Instruction& instruction) const {
  if (isa<LoadInst>(instruction))
    return shapes.of(getLoadStorePointerOperand(&instruction)).isVarying() ? 25 : 0;
  if (isa<PHINode, GetElementPtrInst, BitCastInst, FreezeInst>(instruction)) return 0;
  if (usesDivider(instruction)) return 13;
  if (isRotate(instruction)) return unit.hasMaskRegisters ? 1 : 2;
  bool computesReals = instruction.getType()->isFPOrFPVectorTy() && !isa<SelectInst>(instruction);
  return computesReals || instruction.getOpcode() == Instruction::Mul ||
                 isa<FPToSIInst, FPToUIInst>(instruction)
             ? 4
             : 1;
}

/// For one lane of a value that needs vector registers. A mask is as wide as what was compared.
unsigned CostModel::bitsOf(const Value* value) const {
  Type* type = value->getType();
  if (!shapes.of(value).isVarying() || !type->isSingleValueType()) return 0;
  if (!type->isIntOrIntVectorTy(1))
    return type->isPointerTy() ? 64 : type->getPrimitiveSizeInBits();
  if (unit.hasMaskRegisters) return 1;
  auto* compare = dyn_cast<CmpInst>(value);
  return compare && !compare->getOperand(0)->getType()->isPointerTy()
             ? compare->getOperand(0)->getType()->getPrimitiveSizeInBits()
             : 32;
}

unsigned CostModel::registersFor(unsigned bits, Tile tile) const {
  return tile.chunks * divideCeil(bits * tile.lanes, 8 * unit.bytes());
}

CostModel::Counts CostModel::count(const Span& span, Tile tile) const {
  Counts counts;
  for (const Operation& operation : span.operations) {
    double cost = operation.cost * (operation.perRow ? tile.rows : 1);
    if (tile.transposes(operation.rowsPerBlock)) cost *= 1.5 / operation.rowsPerBlock;
    if (operation.kind == Operation::Scalar)
      counts.scalar += cost * (operation.perRow && tile.rows > 1 ? 1.3 : 1); // They spill.
    else if (operation.kind == Operation::Vector)
      counts.vector +=
          cost * registersFor(operation.bits, tile) *
          (tile.lanes > unit.lanes && operation.bits * tile.lanes > 16 * unit.bytes() ? 2 : 1);
    else // Ever more of their addresses spill.
      counts.vector += cost * tile.width() * (1 + 0.06 * std::log2(tile.width()));
  }
  return counts;
}

int CostModel::pressure(const Span& span, Tile tile) const {
  int live = 0, most = 0;
  for (const Change& change : span.changes) {
    if (change.bits > 1)
      live += change.sign * int(registersFor(change.bits, tile) * (change.perRow ? tile.rows : 1));
    most = std::max(most, live);
  }
  return most;
}

double CostModel::cyclesPerItem(Tile tile) const {
  double total = 0;
  for (const Span& span : spans) {
    auto [scalar, vector] = count(span, tile);
    // One register is left for constants and broadcasts.
    if (int needed = pressure(span, tile) + 1; needed > int(unit.registers)) {
      double excess = needed - int(unit.registers);
      vector += (span.weight > 1 && span.criticalPath < 32 ? 4 : 1) * excess +
                0.25 * vector * excess / needed;
    }
    double throughput =
        std::max(vector / vectorsPerCycle, (vector + scalar) / instructionsPerCycle);
    double latency = std::max(span.recurrence, span.criticalPath / (1 + lookAhead / (vector + 1)));
    double cycles = std::hypot(throughput, latency);
    // Each lane waits for the slowest.
    if (span.diverges) cycles *= 1 + 0.15 * std::log2(tile.width());
    total += span.weight * cycles;
  }
  return total / tile.size();
}

bool CostModel::wastesEmptyLanes() const {
  double eachLane = 0, all = 0;
  for (const Span& span : spans)
    for (const Operation& operation : span.operations) {
      bool isEachLane = operation.kind == Operation::EachLane;
      double cost = span.weight * operation.cost * (isEachLane ? unit.lanes : 1);
      eachLane += isEachLane && span.weight > 1 ? cost : 0;
      all += cost;
    }
  return eachLane > all / 2;
}

bool CostModel::isVectorisedByHand() const {
  double balance = 0;
  for (const Span& span : spans)
    for (const Operation& operation : span.operations)
      if (operation.kind != Operation::Scalar)
        balance += span.weight * operation.cost * (operation.bits >= 8 * unit.bytes() ? 1 : -2);
  return balance > 0;
}

double CostModel::hotCodeSize(Tile tile) const {
  double most = 0;
  for (const Span& span : spans) {
    auto [scalar, vector] = count(span, tile);
    if (span.weight > 1 || spans.size() == 1) most = std::max(most, scalar + vector);
  }
  return most;
}

double CostModel::codeSize(Tile tile) const {
  double size = 0;
  for (const Span& span : spans) {
    auto [scalar, vector] = count(span, tile);
    size += scalar + vector;
  }
  return size;
}

} // namespace cruller::vectorizer
