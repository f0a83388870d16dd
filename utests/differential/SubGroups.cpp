// Sub-group functions and work-group collectives. Shuffles read only from lanes that are active.
#include "Statements.h"

#include <fmt/core.h>

namespace differential {
namespace {

using fmt::format;

constexpr const char* patterns[] = {"reduce", "scan_inclusive", "scan_exclusive"};

/// Sums of reals are added in one order in all forms, but a minimum may be either of two zeros.
const char* randomOperation(Dice& dice, Type type) {
  return type.isReal() ? "add" : dice.pick({"add", "add", "min", "max"});
}

} // namespace

void Statements::meet(Scope& scope) {
  if (!scope.converged || _dice.percent(30)) return meetAnyLanes(scope);
  _frame.callsCollectives&& _dice.percent(40) ? collect(scope) : meetWholeSubGroup(scope);
}

void Statements::keep(Scope& scope, Type type, const std::string& value) {
  std::string name = newName("m");
  line(format("{} {} = {}; hash = hash * 31 + {};", type.name(), name, value, digest(name, type)));
  scope.places.push_back({name, type});
}

void Statements::meetAnyLanes(Scope& scope) {
  Expressions any = anyExpressions(scope);
  const Type type = randomType(_dice).element();
  const std::string value = format("({})({})", type.name(), any.value(type, 1));
  const char* operation = type.isReal() || _dice.percent(60)
                              ? randomOperation(_dice, type)
                              : _dice.pick({"mul", "and", "or", "xor"});
  const std::string ballot = format("sub_group_ballot({})", any.condition());
  switch (_dice.between(0, 8)) {
  case 0: return keep(scope, Uint, ballot + ".x");
  case 1:
    return keep(
        scope, Uint,
        format("sub_group_ballot_{}({})", _dice.pick({"bit_count", "exclusive_scan"}), ballot));
  case 2:
    return keep(
        scope, Int,
        format("sub_group_non_uniform_{}({}) != 0", _dice.pick({"all", "any"}), any.condition()));
  case 3: return keep(scope, Int, format("sub_group_non_uniform_all_equal({}) != 0", value));
  case 4: return keep(scope, type, format("sub_group_broadcast_first({})", value));
  case 5:
    return keep(scope, type,
                format("sub_group_non_uniform_{}_{}({})", _dice.pick(patterns), operation, value));
  case 6:
    return keep(
        scope, type,
        format("sub_group_clustered_reduce_{}({}, {})", operation, value, _dice.pick({2, 4, 8})));
  case 7: {
    const std::string source = newName("s");
    line(format("uint {} = {} % get_max_sub_group_size();", source, any.indexWithin(0, 31)));
    line(format("if (!(sub_group_ballot(1).x >> {0} & 1)) {0} = lane;", source));
    return keep(scope, type, format("sub_group_shuffle({}, {})", value, source));
  }
  default: block("if (sub_group_elect()) {", nested(scope, false));
  }
}

void Statements::meetWholeSubGroup(Scope& scope) {
  Expressions any = anyExpressions(scope);
  const Type vector = randomType(_dice), type = vector.element();
  const std::string value = format("({})({})", type.name(), any.value(type, 1));
  const int step = _dice.pick({1, 2, 3, 4, 7});
  auto relative = [&](const char* direction, const std::string& source) {
    keep(scope, type,
         format("({{ {0} moved = sub_group_shuffle_{1}({2}, {3}); (uint)({4}) < lanes ? moved : "
                "({0})0; }})",
                type.name(), direction, value, step, source));
  };
  switch (_dice.between(0, 7)) {
  case 0:
    return keep(scope, vector,
                format("sub_group_broadcast(({})({}), {} % lanes)", vector.name(),
                       any.value(vector, 1), expressions(scope, true).indexWithin(0, 31)));
  case 1:
    return keep(scope, Int,
                format("sub_group_{}({}) != 0", _dice.pick({"all", "any"}), any.condition()));
  case 2: return relative("up", format("lane - {}", step));
  case 3:
    return _dice.percent(50) ? relative("down", format("lane + {}", step))
                             : relative("xor", format("lane ^ {}", step));
  case 4:
    // Only the barriers of the whole group keep others out of this array.
    if (scope.sharing.empty())
      return keep(scope, type, format("sub_group_shuffle({}, lanes - 1 - lane)", value));
    line(format("BARRIER; scratch[lid] = {}; sub_group_barrier(CLK_LOCAL_MEM_FENCE);",
                any.value(Uint, 1)));
    return line(format("hash += scratch[lid - lane + (lane + {}) % lanes]; BARRIER;", step));
  default:
    keep(scope, type,
         format("sub_group_{}_{}({})", _dice.pick(patterns), randomOperation(_dice, type), value));
  }
}

void Statements::collect(Scope& scope) {
  Expressions any = anyExpressions(scope);
  Type type = randomType(_dice).element();
  if (type.bits < 32) type.bits = 32;
  const std::string value = format("({})({})", type.name(), any.value(type, 1));
  switch (_dice.between(0, 4)) {
  case 0:
    return keep(scope, Int,
                format("work_group_{}({}) != 0", _dice.pick({"all", "any"}), any.condition()));
  case 1:
    return keep(
        scope, type,
        format("work_group_broadcast({}, w % get_local_size(0), get_local_size(1) - 1, 0)", value));
  default:
    keep(scope, type,
         format("work_group_{}_{}({})", _dice.pick(patterns), randomOperation(_dice, type), value));
  }
}

} // namespace differential
