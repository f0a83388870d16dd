#include "targets/cpu/fast/TilePlan.h"

#include "binary/SubGroups.h"

using namespace llvm;
using namespace cruller::vectorizer;
using cruller::passes::Primitive;

namespace cruller::cpu {
namespace {

/// In which dimensions groups may be longer than 1, and in which they are likely to fill a vector.
struct GroupShape {
  std::array<bool, 3> extends{true, true, true}, isLong{true, true, true};
};

GroupShape shapeOf(const binary::Size3& size, VectorUnit unit) {
  GroupShape shape;
  for (auto [isLong, side] : zip(shape.isLong, size))
    isLong = side >= std::min<uint64_t>(unit.lanes, *max_element(size));
  return shape;
}

/// Work-items that share memory tell each other apart by their local ids, so a kernel reads those
/// of the dimensions in which its groups extend.
GroupShape guessShape(const BlockOrder& order, const Function& function) {
  const std::array<bool, 3> local = dimensionsUsed(function, Primitive::LocalId);
  if (!local[0] && !local[1]) return {.isLong = {true, false, false}};

  // Async copies and collectives read all three, for the linear id.
  const bool isFlat = local[2] && !dimensionsUsed(function, Primitive::GlobalId)[1] &&
                      !dimensionsUsed(function, Primitive::GroupId)[1];
  const bool hasRows = local[1] && !isFlat && addressesVaryAlong(order, 1);
  const bool hasColumns = local[0] || !hasRows;
  return {{hasColumns, hasRows, true}, {hasColumns, hasRows, false}};
}

/// Tiles that divide the group, but no narrower than a vector that it nearly fills.
TileLimits limitsFor(const binary::Size3& size, Orientation along, VectorUnit unit) {
  auto dividing = [](uint64_t side, unsigned most) {
    return std::min<unsigned>(side & -side, most);
  };
  unsigned oneVector = std::min<uint64_t>(unit.lanes, bit_ceil(size[along.lanes]));
  return {std::max(dividing(size[along.lanes], maxTileWidth), oneVector),
          dividing(size[along.rows], 8)};
}

/// Groups are mostly 16 by 16, or a multiple of 64 long, unless their arrays have less room.
TileLimits guessLimits(const BlockOrder& order, Orientation along, bool hasRows, VectorUnit unit) {
  constexpr unsigned shortestSide = 4;
  const unsigned usual = hasRows ? 16 : 4 * unit.lanes;
  const uint64_t room = likelyLargestSize(order, along.lanes);
  return {room >= shortestSide && room < usual ? unsigned(bit_floor(room)) : usual,
          hasRows ? shortestSide : 1};
}

} // namespace

TileLimits planTiles(const BlockOrder& order, KernelPlan& plan, bool ignoresGroups,
                     VectorUnit unit) {
  const Function& function = *order.blocks().front()->getParent();
  const unsigned subGroupSize = plan.storage.subGroupSize;
  // With non-uniform groups, that is the size of all but the last.
  const auto usualSize = ignoresGroups ? std::nullopt : plan.kernel.requiredLocalSize;
  if (plan.kernel.uniformGroups) plan.localSize = usualSize;

  GroupShape shape;
  if (subGroupSize != 0)
    shape.isLong = {true, false, false};
  else if (usualSize)
    shape = shapeOf(*usualSize, unit);
  else if (!ignoresGroups)
    shape = guessShape(order, function);
  const Orientation along = plan.storage.orientation = chooseOrientation(order, shape.isLong);

  const std::array<bool, 3> used = dimensionsUsed(function);
  plan.isOneDimensional = !used[along.rows] && !used[along.remaining()];
  const bool hasRows = used[along.rows] && shape.extends[along.rows];
  if (ignoresGroups) return {hasRows ? 4 * unit.lanes : maxTileWidth, hasRows ? 8u : 1u};

  const TileLimits limits =
      usualSize ? limitsFor(*usualSize, along, unit) : guessLimits(order, along, hasRows, unit);
  if (subGroupSize == 0) return limits;
  // Groups that are made for sub-groups are often one row high. Narrow ones need rows most.
  const bool isNarrow = subGroupSize < binary::subGroupSizes(binary::Architecture::X86_64).usual;
  return {subGroupSize, hasRows && (usualSize || isNarrow) ? limits.rows : 1, true};
}

} // namespace cruller::cpu
