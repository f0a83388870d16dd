// The index arithmetic of real kernels, kept in bounds by following each value's interval.
#include "Expressions.h"

#include "Launch.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace differential {
namespace {

using fmt::format;

/// Indices stay far enough from overflow that any one operation on two of them is safe to try.
constexpr int64_t limit = 1 << 24;

Index constant(Type type, int value) {
  return {
      format("{}{}{}", value, type.kind == Type::Unsigned ? "u" : "", type.bits == 64 ? "L" : ""),
      value, value};
}

Index binary(const Index& left, const char* operation, const Index& right, int64_t low,
             int64_t high) {
  return {format("({} {} {})", left.text, operation, right.text), low, high};
}

/// Passes through an 8- or 16-bit type, close to where that wraps.
Index narrowed(Dice& dice, const Index& index, Type type) {
  Type narrow{type.kind == Type::Unsigned || dice.percent(50) ? Type::Unsigned : Type::Signed,
              dice.pick({8, 16})};
  int count = 1 << narrow.bits, low = narrow.kind == Type::Signed ? -count / 2 : 0;
  return {format("({})({})({} + {})", type.name(), narrow.name(), index.text,
                 low + count - dice.between(0, 40)),
          low, low + count - 1};
}

} // namespace

Index Expressions::indexLeaf(Type type) {
  if (_dice.percent(10)) return constant(type, _dice.between(0, 40));
  Index chosen = _dice.pick(_scope.indices);
  if (chosen.uniform && _dice.percent(50)) chosen = _dice.pick(_scope.indices);
  while ((_uniform && !chosen.uniform) || (type.kind == Type::Unsigned && chosen.low < 0))
    chosen = _dice.pick(_scope.indices);
  return {format("({}){}", type.name(), chosen.text), chosen.low, chosen.high};
}

Index Expressions::combine(const Index& left, Type type, int depth) {
  Index right = _dice.percent(30) ? constant(type, _dice.between(0, 9)) : index(type, depth);
  Index factor = constant(type, _dice.pick({2, 2, 3, 4, 4, 5, 8, 16, 17}));
  if (_dice.percent(40)) factor = {format("({})w", type.name()), 1, maxWidth};
  auto [least, most] = std::minmax({left.low, left.high, right.low, right.high});

  switch (_dice.between(0, 15)) {
  case 0: return binary(left, "-", right, left.low - right.high, left.high - right.low);
  case 1:
  case 2:
    return binary(left, "*", factor, std::min(left.low, left.low * factor.high),
                  std::max(left.high, left.high * factor.high));
  case 3: return binary(left, "/", factor, std::min(left.low, 0L), std::max(left.high, 0L));
  case 4: return binary(left, "%", factor, left.low < 0 ? 1 - factor.high : 0, factor.high - 1);
  case 5: {
    auto above = int64_t(std::bit_ceil(uint64_t(std::max(most + 1, -least))));
    return binary(left, _dice.pick({"^", "^", "|", "&"}), right, least < 0 ? -above : 0, above - 1);
  }
  case 6: return binary(left, ">>", constant(type, 1), left.low >> 1, left.high >> 1);
  case 7:
    return {format("{}({}, {})", _dice.pick({"min", "max"}), left.text, right.text), least, most};
  case 8:
    return {format("clamp({}, {}, ({})n)", left.text, constant(type, 0).text, type.name()), 0,
            maxItems};
  case 9: return narrowed(_dice, left, type);
  case 10: return binary(constant(type, int(left.high)), "-", left, 0, left.high - left.low);
  case 11: return {format("({} ? {} : {})", condition(0), left.text, right.text), least, most};
  case 12: {
    Index data{format("({})({} & 15)", type.name(), leaf(Uint)), 0, 15};
    return binary(left, "+", data, left.low, left.high + data.high);
  }
  case 13: {
    // Wraps in 32 bits, so that neighbours are far apart once widened to 64.
    bool isSigned = _dice.percent(50);
    uint32_t far = (isSigned ? 0x80000000u : 0u) - _dice.between(1, 40);
    return {format("({0})clamp((long)({1})((uint){2} + {3}u) - {3}L, 0L, 5000L)", type.name(),
                   isSigned ? "int" : "uint", left.text, far),
            0, 5000};
  }
  default: return binary(left, "+", right, left.low + right.low, left.high + right.high);
  }
}

Index Expressions::index(Type type, int depth) {
  if (depth == 0 || _dice.percent(25)) return indexLeaf(type);
  Index left = index(type, depth - 1);
  Index result = combine(left, type, depth - 1);
  bool fits = result.low >= (type.kind == Type::Unsigned ? 0 : -limit) && result.high <= limit;
  return fits ? result : left;
}

std::string Expressions::indexWithin(int low, int high) {
  if (high < 8 && _dice.percent(40)) return std::to_string(_dice.between(low, high));
  Index free = index(_dice.pick({Int, Int, Int, Uint, Uint, Ulong, Long}), _dice.between(0, 2));
  if (free.low >= low && free.high <= high) return free.text;
  switch (_dice.between(0, 2)) {
  case 0: return format("clamp((int){}, {}, {})", free.text, low, high);
  case 1: return format("((uint){} % {})", free.text, high + 1);
  default: return format("({} & {})", free.text, std::bit_floor(unsigned(high + 1)) - 1);
  }
}

} // namespace differential
