#include "vectorizer/analysis/TileChoice.h"

#include "vectorizer/analysis/CostModel.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

using namespace llvm;
using cruller::passes::Primitive;

namespace cruller::vectorizer {
namespace {

double accessCost(const BlockOrder& order, unsigned dimension) {
  Shapes shapes(order, Axis::lanes(dimension));
  double cost = 0;
  for (const BasicBlock* block : order.blocks())
    for (const Instruction& instruction : *block)
      if (isa<LoadInst, StoreInst>(instruction))
        cost += order.weightOf(block) * costOf(patternOf(instruction, shapes));
  return cost;
}

/// How many steps of the local id fit before the store reaches what another index leads to.
std::optional<uint64_t> roomFor(StoreInst& store, unsigned dimension) {
  using namespace PatternMatch;
  LinearAddress address(store.getPointerOperand(), store.getDataLayout(), true);
  uint64_t step = 0;
  SmallVector<uint64_t> extents;
  for (auto [term, scale] : address.terms) {
    Value* id;
    if (auto* array = dyn_cast<GlobalVariable>(term.first))
      extents.push_back(store.getDataLayout().getTypeAllocSize(array->getValueType()));
    else if (match(term.first, m_TruncOrSelf(m_Value(id))) &&
             passes::primitiveOf(id) == Primitive::LocalId && passes::dimensionOf(id) == dimension)
      step += scale;
    else
      extents.push_back(scale);
  }
  erase_if(extents, [&](uint64_t extent) { return extent <= step; });
  if (step == 0 || extents.empty()) return std::nullopt;
  return *min_element(extents) / step;
}

} // namespace

std::array<bool, 3> dimensionsUsed(const Function& function, std::optional<Primitive> id) {
  std::array<bool, 3> used{};
  for (const Instruction& instruction : instructions(function))
    if (auto primitive = passes::primitiveOf(&instruction);
        id ? primitive == id : primitive == Primitive::GlobalId || primitive == Primitive::LocalId)
      used[passes::dimensionOf(&instruction)] = true;
  return used;
}

bool addressesVaryAlong(const BlockOrder& order, unsigned dimension) {
  Shapes shapes(order, Axis::lanes(dimension));
  return any_of(instructions(*order.blocks().front()->getParent()), [&](const Instruction& each) {
    const Value* address = getLoadStorePointerOperand(&each);
    return address && !shapes.isUniform(address);
  });
}

uint64_t likelyLargestSize(const BlockOrder& order, unsigned dimension) {
  Shapes shapes(order, Axis::group());
  uint64_t largest = UINT64_MAX;
  for (BasicBlock* block : order.blocks())
    for (Instruction& instruction : *block)
      if (auto* store = dyn_cast<StoreInst>(&instruction);
          store && store->getPointerAddressSpace() == passes::Local && !shapes.isPartial(block))
        largest = std::min(largest, roomFor(*store, dimension).value_or(UINT64_MAX));
  return largest;
}

Orientation chooseOrientation(const BlockOrder& order, std::array<bool, 3> candidates) {
  // The other dimensions are more often short, so they must be clearly better.
  constexpr double margin = 1.5;
  std::array<bool, 3> used = dimensionsUsed(*order.blocks().front()->getParent());
  for (auto [isUsed, isCandidate] : zip(used, candidates)) isUsed &= isCandidate;
  unsigned lanes = 0;
  if (used[1] || used[2]) {
    double best = used[0] ? accessCost(order, 0) : INFINITY;
    for (unsigned dimension : {1, 2}) {
      double cost = used[dimension] ? margin * accessCost(order, dimension) : INFINITY;
      if (cost < best) std::tie(best, lanes) = std::pair(cost, dimension);
    }
  }
  return {lanes, lanes == 1 ? 0u : 1u};
}

bool prefersScalarElements(const BlockOrder& order, const Shapes& shapes) {
  // Vectors that fill a register are worth keeping whole for longer: apart, they take eight or
  // more.
  constexpr unsigned wideVector = 256;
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
      } else if (instruction.getType()->getPrimitiveSizeInBits() >= wideVector &&
                 !shapes.isUniform(&instruction)) {
        swizzles -= order.weightOf(block) / 2;
      }
    }
  }
  return swizzles > transpositions;
}

Tile chooseTile(const BlockOrder& order, Orientation orientation, VectorUnit unit,
                TileLimits limits) {
  CostModel model(order, orientation, unit);
  if (model.rowsDiverge()) limits.rows = 1;

  // A larger tile leaves more to the border's code, takes longer to build, and in the end outgrows
  // the cache of decoded instructions. An odd number of lanes makes shuffles and masks clumsy.
  auto score = [&](Tile tile) {
    constexpr double largeLoop = 5000, largeCode = 40'000;
    return model.cyclesPerItem(tile) * (1 + 0.03 * std::log2(tile.size())) *
           (1 + std::pow(model.hotCodeSize(tile) / largeLoop, 2) +
            model.codeSize(tile) / largeCode) *
           (tile.lanes == unit.lanes ? 1 : 1.2);
  };

  Tile best{2};
  double bestScore = INFINITY;
  for (unsigned lanes = 2; lanes <= std::min(limits.width, maxLanes); lanes *= 2)
    for (unsigned chunks = 1; chunks * lanes <= limits.width; chunks *= 2)
      for (unsigned rows = 1; rows <= limits.rows && rows * chunks * lanes <= maxTileSize;
           rows *= 2) {
        Tile tile{lanes, chunks, rows};
        if (limits.holdsSubGroups && tile.width() != limits.width) continue;
        if (double tileScore = score(tile); tileScore < bestScore)
          std::tie(best, bestScore) = std::pair(tile, tileScore);
      }
  return best;
}

} // namespace cruller::vectorizer
