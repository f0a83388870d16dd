#include "Generator.h"

#include "Launch.h"
#include "Statements.h"

#include <fmt/core.h>

#include <algorithm>

namespace differential {
namespace {

using fmt::format;

constexpr int launchesPerKernel = 4;
constexpr int maxSmallOffset = 37;
constexpr int maxLanes = 32;

constexpr char preamble[] = R"(#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
typedef struct { char tag; int count; ushort2 pair; short parts[3]; long total; } Record;
constant int table[8] = {3, -1, 4, 1, -5, 9, 2, 6};
)";

/// Each maps the work-items' numbers i to distinct values below 2 * maxItems.
constexpr const char* permutations[] = {"i",
                                        "i",
                                        "i",
                                        "(uint)i + 3",
                                        "1500 - i",
                                        "i ^ 5",
                                        "2 * i + 1",
                                        "(size_t)i",
                                        "i % w * (1024 / w + 1) + i / w",
                                        "(i & ~255) + (uchar)(i + 250)",
                                        "(ushort)(i + 65530) % 2048"};

/// The choices that hold for all launches of a kernel.
struct Shape {
  Shape(Dice& dice, bool subGroups)
      : dimensions(dice.pick({1, 1, 1, 2, 2, 3})), grouped(subGroups || dice.percent(55)),
        barriers(grouped && dice.percent(75)), fixedLocalSize(grouped && dice.percent(15)),
        offsets(dice.pick({None, None, Small, Huge})) {}

  unsigned dimensions;
  /// The results depend on the local size, so the driver must not choose it.
  bool grouped;
  bool barriers;
  bool fixedLocalSize;
  /// Huge offsets make global ids pass 2^31 or 2^32 within the range.
  enum Offsets { None, Small, Huge } offsets;
};

size_t volume(const std::array<size_t, 3>& sizes) { return sizes[0] * sizes[1] * sizes[2]; }

std::array<size_t, 3> randomLocalSize(Dice& dice, unsigned dimensions) {
  std::array<size_t, 3> local{1, 1, 1};
  do {
    local[0] = dice.pick({1, 2, 3, 4, 7, 8, 8, 13, 16, 16, 17, 32, 33, 64, 100, 128, 256});
    for (unsigned d = 1; d < dimensions; ++d) local[d] = dice.pick({1, 1, 2, 3, 4, 5, 8, 16});
  } while (volume(local) > maxGroupSize);
  return local;
}

Launch randomLaunch(Dice& dice, const std::string& kernel, const Shape& shape,
                    const std::array<size_t, 3>& local) {
  Launch launch{.kernel = kernel, .dimensions = shape.dimensions, .local = local};
  do {
    for (unsigned d = 0; d < shape.dimensions; ++d)
      launch.global[d] = local[d] * dice.pick({1, 1, 2, 3, 4, 5, 9});
  } while (volume(launch.global) > std::min<size_t>(maxItems, maxGroups * volume(local)));
  if (!shape.grouped && dice.percent(50)) launch.local = {};

  for (unsigned d = 0; d < shape.dimensions && shape.offsets != Shape::None; ++d) {
    size_t small = dice.between(0, maxSmallOffset);
    launch.offset[d] =
        shape.offsets == Shape::Small ? small : dice.pick({1UL << 31, 1UL << 32}) - small;
  }
  launch.n = dice.between(0, int(dice.percent(50) ? launch.global[0] : volume(launch.global)));
  launch.w = dice.percent(40) ? dice.pick({1, 8, 16, 32}) : dice.between(1, maxWidth);
  launch.aliased = dice.percent(50);
  return launch;
}

/// Declares the coordinates x, y and z, and the work-item's number i.
void addCoordinates(Dice& dice, const Shape& shape, Frame& frame) {
  std::string number;
  for (unsigned d = shape.dimensions; d-- > 0;) {
    std::string name(1, "xyz"[d]), id = format("get_global_id({})", d), fromZero = name;
    frame.scope.places.push_back({.text = id, .type = Ulong, .writable = false});
    if (shape.offsets == Shape::Small) {
      fromZero = format("{} - (int)get_global_offset({})", name, d);
    } else if (shape.offsets == Shape::Huge) {
      id = format("{0}{1} - {0}get_global_offset({2})", dice.pick({"", "(uint)"}), id, d);
    } else if (shape.grouped && dice.percent(30)) {
      id = format("get_group_id({0}) * get_local_size({0}) + get_local_id({0})", d);
    }
    frame.prologue += format(" int {} = {};", name, id);
    frame.scope.indices.insert(frame.scope.indices.end(), d == 0 ? 3 : 2,
                               {name, 0, maxItems + maxSmallOffset});
    frame.scope.indices.push_back({format("get_global_size({})", d), 1, maxItems, true});
    number = number.empty() ? fromZero
                            : format("({}) * (int)get_global_size({}) + {}", number, d, fromZero);
  }
  frame.prologue += format(" int i = {};", number);
  frame.scope.indices.insert(frame.scope.indices.end(), 2, {"i", 0, maxItems - 1});
}

/// Declares the work-item's number lid in its group, and the group's size and number.
void addGroup(const Shape& shape, Frame& frame) {
  std::string lid = "0", size = "1", group = "0";
  for (unsigned d = shape.dimensions; d-- > 0;) {
    lid = format("({0}) * get_local_size({1}) + get_local_id({1})", lid, d);
    size += format(" * get_local_size({})", d);
    group = format("({0}) * get_num_groups({1}) + get_group_id({1})", group, d);
    frame.scope.indices.push_back({format("get_local_id({})", d), 0, maxGroupSize - 1});
  }
  frame.prologue += format("\n  int lid = {}, size = {}, group = {};", lid, size, group);
  frame.scope.indices.insert(frame.scope.indices.end(), {{"lid", 0, maxGroupSize - 1},
                                                         {"lid", 0, maxGroupSize - 1},
                                                         {"size", 1, maxGroupSize, true},
                                                         {"group", 0, maxGroups - 1, true}});
}

void addSubGroup(Dice& dice, Frame& frame) {
  frame.callsSubGroups = true;
  frame.callsCollectives = dice.percent(50);
  frame.prologue += " int lane = get_sub_group_local_id(), lanes = get_sub_group_size();";
  frame.scope.indices.insert(frame.scope.indices.end(),
                             {{"lane", 0, maxLanes - 1},
                              {"lane", 0, maxLanes - 1},
                              {"lanes", 1, maxLanes},
                              {"(int)get_sub_group_id()", 0, maxGroupSize - 1}});
}

Type randomTypeWhere(Dice& dice, auto suits) {
  Type type = randomType(dice);
  while (!suits(type)) type = randomType(dice);
  return type;
}

/// The subscript of a work-item's own elements of an output.
std::string randomLayout(Dice& dice) {
  const char* item = dice.pick(permutations);
  if (dice.percent(30)) return format("[({}) * {} + #]", item, slotsPerItem);
  return format("[# * {} + ({})]", outputLength / slotsPerItem, item);
}

Frame randomFrame(Dice& dice, const std::string& name, const Shape& shape) {
  auto input = [&](bool real) {
    return randomTypeWhere(
        dice, [=](Type t) { return t.isReal() == real && t.size() <= maxInputElementSize; });
  };
  // The fourth lane of a stored three-lane vector is unspecified.
  Type aux = randomTypeWhere(
      dice, [](Type t) { return t.width != 3 && t.size() <= maxOutputElementSize; });

  Frame frame{name, {{"a", input(false)}, {"b", input(false)}, {"reals", input(true)}}};
  frame.parameters =
      format("global const {0}* a, global const {1}* b, global const Record* records, "
             "global const {2}* reals, global uint* out, global uint* twin, global {3}* {4} aux, "
             "global uint* counters, global uint* board, local uint* scratch, int n, int w",
             frame.inputs[0].type.name(), frame.inputs[1].type.name(), frame.inputs[2].type.name(),
             aux.name(), dice.pick({"", "restrict"}));
  frame.arguments = "a, b, records, reals, out, twin, aux, counters, board, scratch, n, w";
  frame.prologue = "  uint hash = 1;";

  // Where twin is out, its elements must belong to the same work-items.
  std::string layout = randomLayout(dice);
  frame.scope.places = {{"out" + layout, Uint, slotsPerItem},
                        {"twin" + layout, Uint, slotsPerItem},
                        {"aux" + randomLayout(dice), aux, slotsPerItem}};
  for (Place& output : frame.scope.places) output.external = true;
  frame.scope.indices = {{"n", 0, maxItems, true}, {"w", 1, maxWidth, true}};
  addCoordinates(dice, shape, frame);
  if (shape.grouped) addGroup(shape, frame);
  return frame;
}

std::string generateKernel(Dice& dice, const std::string& name, bool subGroups) {
  const Shape shape(dice, subGroups);
  std::string launches, attribute;
  auto local = randomLocalSize(dice, shape.dimensions);
  if (shape.fixedLocalSize)
    attribute =
        format("__attribute__((reqd_work_group_size({}, {}, {}))) ", local[0], local[1], local[2]);
  if (subGroups && dice.percent(30))
    attribute += format("__attribute__((intel_reqd_sub_group_size({}))) ", dice.pick({8, 32}));
  for (int i = 0; i < launchesPerKernel; ++i) {
    launches += describe(randomLaunch(dice, name, shape, local)) + "\n";
    if (!shape.fixedLocalSize) local = randomLocalSize(dice, shape.dimensions);
  }

  Frame frame = randomFrame(dice, name, shape);
  if (subGroups) addSubGroup(dice, frame);
  const std::string signature = format("kernel {}void {}({})", attribute, name, frame.parameters);
  Statements statements(dice, frame);
  statements.line(format("a += {0}; b += {0}; records += {0}; reals += {0};", inputReach));
  if (shape.barriers) {
    Type type = randomType(dice);
    frame.parameters += format(", local {}* tile", type.name());
    frame.arguments += ", tile";
    frame.scope.sharing = {{"tile", type}, {"scratch", Uint}, {"board", Uint}};
    statements.line(
        format("local {0} tile[{1}]; board += group * {1};", type.name(), sharedLength));
    statements.line(format(
        "for (int e = lid; e < {}; e += size) {{ tile[e] = ({})e; scratch[e] = e * w; }} BARRIER;",
        sharedLength, type.name()));
  }

  Scope scope = frame.scope;
  std::string result = scope.places[0].text;
  result.replace(result.find('#'), 1, "0");
  scope.jumps = {{format("{} ^= hash; return;", result), true, scope.sharing}};
  // Much of what the vectoriser assumes ends at a kernel's first store or loop, so most are short.
  const int brevity = dice.pick({1, 2, 4, 4, 6, 6});
  if (shape.barriers || dice.percent(30 / brevity))
    statements.add(scope, dice.between(6, 18) / brevity);

  // No barrier follows, so from here on each work-item may return when it likes.
  scope.converged = false;
  scope.jumps[0].together = false;
  if (dice.percent(50))
    statements.line(
        format("if ({} >= n) {{ {} }}", dice.pick({"x", "i"}), scope.jumps[0].statement));
  statements.add(scope, shape.barriers ? 2 / brevity : dice.between(6, 16) / brevity);
  statements.observe(scope, frame.scope.places.size());
  statements.line(format("{} ^= hash;", result));
  return format("\n{}{}{} {{\n{}\n{}}}\n", statements.helpers(), launches, signature,
                frame.prologue, statements.body());
}

} // namespace

std::string generateProgram(uint64_t seed) {
  Dice dice(seed);
  const bool subGroups = seed % 3 == 0;
  std::string source =
      format("// Seed {}\n{}{}", seed, subGroups ? "// options: -cl-std=CL3.0\n" : "", preamble);
  for (int i = 0; i < kernelsPerProgram; ++i)
    source += generateKernel(dice, format("kernel{}", i), subGroups);
  return source;
}

} // namespace differential
