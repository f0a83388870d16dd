#include "vectorizer/analysis/TileChoice.h"

#include "passes/Primitives.h"
#include "vectorizer/analysis/Accesses.h"

#include <llvm/IR/InstIterator.h>

#include <cmath>

using namespace llvm;
using cruller::passes::Primitive;

namespace cruller::vectorizer {
namespace {

/// In instructions, roughly, for eight lanes.
double costOf(AccessPattern pattern) {
  switch (pattern) {
  case AccessPattern::Uniform:
  case AccessPattern::Contiguous: return 1;
  case AccessPattern::Spaced: return 5;
  case AccessPattern::Scattered: return 16;
  }
}

double accessCost(const BlockOrder& order, unsigned dimension) {
  Shapes shapes(order, Axis::lanes(dimension));
  double cost = 0;
  for (const BasicBlock* block : order.blocks())
    for (const Instruction& instruction : *block)
      if (isa<LoadInst, StoreInst>(instruction))
        cost += order.weightOf(block) * costOf(patternOf(instruction, shapes));
  return cost;
}

/// What the code that runs most asks of the machine: the innermost loops, or else all of it.
class HotCode {
public:
  HotCode(const BlockOrder& order, Orientation orientation, VectorUnit unit)
      : shapes(order, Axis::lanes(orientation.lanes)),
        rowShapes(order, Axis::rows(orientation.rows)), unit(unit) {
    for (const BasicBlock* block : order.blocks())
      for (const Instruction& instruction : *block) size += costOf(instruction);

    for (const Loop* loop : order.loops().getLoopsInPreorder()) {
      hasDivergentLoop |= shapes.diverges(*loop);
      if (loop->isInnermost())
        survey(order.blocks().slice(order.indexOf(loop->getHeader()), loop->getNumBlocks()));
    }
    hasLoop = !spans.empty();
    if (!hasLoop) survey(order.blocks());
  }

  /// The most vector registers that are needed at once.
  unsigned pressure(Tile tile) const {
    unsigned most = 0;
    for (const auto& span : spans) {
      int live = 0;
      for (const Change& change : span) {
        unsigned registers = divideCeil(change.bits * tile.lanes, 8 * unit.bytes());
        live += change.sign * int(registers * tile.chunks * (change.perRow ? tile.rows : 1));
        most = std::max<int>(most, live);
      }
    }
    return most;
  }

  unsigned typicalBits() const { return values == 0 ? 32 : totalBits / values; }
  bool rowsDiverge() const { return rowShapes.hasDivergence(); }

  /// In vector instructions, for one part.
  double size = 0, hotSize = 0, hotGatherSize = 0;
  bool hasLoop = false, hasDivergentLoop = false, rowsShareLoads = false;

private:
  struct Change {
    int sign;
    unsigned bits;
    bool perRow;
  };

  double costOf(const Instruction& instruction) const {
    if (actsPerItem(instruction)) return vectorizer::costOf(AccessPattern::Scattered);
    if (isa<LoadInst, StoreInst>(instruction))
      return vectorizer::costOf(patternOf(instruction, shapes));
    return shapes.of(&instruction).isVarying() && !isa<PHINode, GetElementPtrInst>(instruction) ? 1
                                                                                                : 0;
  }

  /// For one lane. Addresses mostly stay in scalar registers.
  unsigned bitsOf(const Instruction& instruction) const {
    Type* type = instruction.getType();
    if (!shapes.of(&instruction).isVarying() || type->isPointerTy() || !type->isSingleValueType())
      return 0;
    if (type->isIntOrIntVectorTy(1)) return unit.hasMaskRegisters ? 0 : 32;
    return type->getPrimitiveSizeInBits();
  }

  /// Values from outside are left out: they can be operands straight from the stack.
  void survey(ArrayRef<BasicBlock*> blocks) {
    DenseMap<const Value*, unsigned> usesLeft;
    SmallVector<Change, 0>& span = spans.emplace_back();
    auto changeBy = [&](const Instruction& value, int sign) {
      span.push_back({sign, bitsOf(value), !rowShapes.isUniform(&value)});
    };
    for (const BasicBlock* block : blocks) {
      for (const Instruction& instruction : *block) {
        double cost = costOf(instruction);
        hotSize += cost;
        if (cost > 1) hotGatherSize += cost;
        rowsShareLoads |= isa<LoadInst>(instruction) && !shapes.isUniform(&instruction) &&
                          rowShapes.isUniform(&instruction);

        for (const Value* operand : instruction.operands())
          if (auto found = usesLeft.find(operand); found != usesLeft.end() && --found->second == 0)
            changeBy(*cast<Instruction>(operand), -1);
        if (unsigned bits = bitsOf(instruction); bits != 0 && !instruction.use_empty()) {
          usesLeft[&instruction] = instruction.getNumUses();
          changeBy(instruction, 1);
          totalBits += bits;
          ++values;
        }
      }
    }
  }

  Shapes shapes, rowShapes;
  VectorUnit unit;
  SmallVector<SmallVector<Change, 0>> spans;
  uint64_t totalBits = 0, values = 0;
};

/// How many vectors of work-items are worth having in flight.
unsigned partsWanted(const HotCode& code) {
  // Beyond this the code outgrows the decoded-instruction cache, and the build takes long.
  constexpr double codeBudget = 3000;
  unsigned parts;
  if (code.hotGatherSize > code.hotSize / 2)
    parts = 1;
  else if (code.hasDivergentLoop)
    parts = 2; // Each lane waits for the slowest.
  else
    parts = code.hasLoop ? 16 : 4;
  return std::clamp<unsigned>(codeBudget / (code.size + 1), 1, parts);
}

} // namespace

std::array<bool, 3> dimensionsUsed(const Function& function) {
  std::array<bool, 3> used{};
  for (const Instruction& instruction : instructions(function))
    if (auto primitive = passes::primitiveOf(&instruction);
        primitive == Primitive::GlobalId || primitive == Primitive::LocalId)
      used[passes::dimensionOf(&instruction)] = true;
  return used;
}

Orientation chooseOrientation(const BlockOrder& order, bool freely) {
  // The other dimensions are more often short, so they must be clearly better.
  constexpr double margin = 1.5;
  std::array<bool, 3> used = dimensionsUsed(*order.blocks().front()->getParent());
  unsigned lanes = 0;
  if (freely && (used[1] || used[2])) {
    double best = used[0] ? accessCost(order, 0) : INFINITY;
    for (unsigned dimension : {1, 2}) {
      double cost = used[dimension] ? margin * accessCost(order, dimension) : INFINITY;
      if (cost < best) std::tie(best, lanes) = std::pair(cost, dimension);
    }
  }
  return {lanes, lanes == 1 ? 0u : 1u};
}

bool prefersScalarElements(const BlockOrder& order, const Shapes& shapes) {
  double swizzles = 0, transpositions = 0;
  for (const BasicBlock* block : order.blocks()) {
    for (const Instruction& instruction : *block) {
      if (isa<LoadInst, StoreInst>(instruction)) {
        if (getLoadStoreType(&instruction)->isVectorTy() &&
            patternOf(instruction, shapes) != AccessPattern::Uniform)
          transpositions += order.weightOf(block);
      } else if (isa<ExtractElementInst, InsertElementInst, ShuffleVectorInst>(instruction) &&
                 !shapes.isUniform(&instruction)) {
        swizzles += order.weightOf(block);
      }
    }
  }
  return swizzles > transpositions;
}

Tile chooseTile(const BlockOrder& order, Orientation orientation, VectorUnit unit,
                TileLimits limits) {
  HotCode code(order, orientation, unit);
  if (code.rowsDiverge()) limits.rows = 1;

  // Values that fill several registers hide latency by themselves.
  Tile tile{unit.lanes};
  while (tile.lanes > 2 && (tile.lanes > std::max(limits.width, 4u) ||
                            (code.typicalBits() * tile.lanes > 8 * unit.bytes() * 3 / 2 &&
                             code.pressure(tile) > unit.registers)))
    tile.lanes /= 2;

  unsigned parts = partsWanted(code);
  auto grow = [&](unsigned Tile::* side, unsigned most) {
    for (Tile larger = tile; (larger.*side *= 2) <= most; tile = larger)
      if (larger.chunks * larger.rows > parts || larger.size() > maxTileSize ||
          code.pressure(larger) >= unit.registers)
        break;
  };
  unsigned mostChunks = limits.width / tile.lanes;
  if (code.rowsShareLoads && code.hasLoop) {
    grow(&Tile::rows, std::min(2u, limits.rows));
    grow(&Tile::chunks, std::min(2u, mostChunks));
    grow(&Tile::rows, limits.rows);
  }
  grow(&Tile::chunks, mostChunks);
  if (code.hasLoop) grow(&Tile::rows, limits.rows);
  return tile;
}

} // namespace cruller::vectorizer
