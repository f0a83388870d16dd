#include "Expressions.h"

#include "Launch.h"

#include <fmt/core.h>

#include <algorithm>

namespace differential {
namespace {

using fmt::format;

// In a pattern, $e is a subexpression of the result's type, $u the same in its wrapping type, and
// $r the previous one again. $c is a condition, $k a small positive constant, $T and $W the types'
// names.
constexpr std::string_view integerPatterns[] = {"$u + $u",
                                                "$u + $u",
                                                "$u - $u",
                                                "$u * $u",
                                                "-$u",
                                                "$u << $u",
                                                "$e >> $e",
                                                "$e >> $k",
                                                "$e & $e",
                                                "$e | $e",
                                                "$e ^ $e",
                                                "~$e",
                                                "$e / $k",
                                                "$e % $k",
                                                "$e / (($e & $k) | ($T)1)",
                                                "$u % ($u | ($W)1)",
                                                "$e % (($e & $k) | ($T)1)",
                                                "$c ? $e : $e",
                                                "min($e, $e)",
                                                "max($e, $e)",
                                                "abs_diff($e, $e)",
                                                "add_sat($e, $e)",
                                                "sub_sat($e, $e)",
                                                "hadd($e, $e)",
                                                "mul_hi($e, $e)",
                                                "rotate($e, $e)",
                                                "popcount($e)",
                                                "clz($e)",
                                                "bitselect($e, $e, $e)",
                                                "$e < $e",
                                                "$e > $e ? $r : $e"};

constexpr std::string_view scalarIntegerPatterns[] = {
    "$u + $k", "$u * $k", "$u % 4 != 0 ? 1000003 / ($r % 4) : 5", "$e > 0 ? $k % $r : 1", "$c"};

// Adding zero hides which of two zeros fmin and fmax return.
constexpr std::string_view realPatterns[] = {"$e + $e",
                                             "$e - $e",
                                             "$e * $e",
                                             "$e * ($T)0.25f + $e",
                                             "-$e",
                                             "fabs($e)",
                                             "floor($e)",
                                             "fmin($e, $e) + ($T)0",
                                             "$c ? $e : $e",
                                             "$e < $e ? $r : $e",
                                             "rint($e)",
                                             "fmax($e, $e) + ($T)0",
                                             "fma($e, $e, $e)"};

constexpr std::string_view doublePatterns[] = {"$e / $e", "sqrt(fabs($e))"};

constexpr const char* comparisons[] = {"<", "<", "<=", ">", ">=", "==", "!="};

} // namespace

Type randomType(Dice& dice) {
  int width = dice.percent(80) ? 1 : dice.pick({2, 2, 3, 4, 4, 4, 8});
  if (dice.percent(20)) return {Type::Real, dice.pick({32, 32, 64}), width};
  return {dice.pick({Type::Signed, Type::Unsigned}), dice.pick({8, 16, 32, 32, 32, 64}), width};
}

std::string convert(const std::string& value, Type from, Type to) {
  if (from == to) return value;
  if (from.isReal() && !to.isReal()) return format("convert_{}_sat({})", to.name(), value);
  return format(fmt::runtime(to.isVector() ? "convert_{}({})" : "({})({})"), to.name(), value);
}

std::string digest(const std::string& value, Type type) {
  if (type.isVector()) {
    std::string total = "0";
    for (int lane = 0; lane < type.width; ++lane)
      total +=
          format(" + {} * {}", 2 * lane + 1, digest(format("{}.s{}", value, lane), type.element()));
    return format("({})", total);
  }
  if (type.isReal()) {
    Type bits = type.as(Type::Unsigned);
    return format("(isnan({}) ? 1 : {})", value,
                  digest(format("as_{}({})", bits.name(), value), bits));
  }
  return format(fmt::runtime(type.bits == 64 ? "(uint)({0} ^ {0} >> 32)" : "(uint){}"), value);
}

std::string Expressions::value(Type type, int depth) {
  if (depth == 0 || _dice.percent(15)) return leaf(type);
  if (_dice.percent(15)) {
    Type from = randomType(_dice);
    return reshape(value(from, depth - 1), from, type);
  }
  if (type.isVector() && _dice.percent(20)) return construct(type, depth - 1);
  if (type.isReal()) {
    bool exactDivision = type.bits == 64 && _dice.percent(15);
    auto pattern = exactDivision ? _dice.pick(doublePatterns) : _dice.pick(realPatterns);
    return format("({})", expand(pattern, type, depth - 1));
  }
  bool scalar = !type.isVector() && _dice.percent(25);
  auto pattern = scalar ? _dice.pick(scalarIntegerPatterns) : _dice.pick(integerPatterns);
  return format(fmt::runtime(type.isVector() ? "convert_{}({})" : "({})({})"), type.name(),
                expand(pattern, type, depth - 1));
}

std::string Expressions::expand(std::string_view pattern, Type type, int depth) {
  std::string result, previous;
  for (size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] != '$') {
      result += pattern[at];
      continue;
    }
    switch (pattern[++at]) {
    case 'e': result += previous = value(type, depth); break;
    case 'u': result += previous = convert(value(type, depth), type, type.wrapping()); break;
    case 'r': result += previous; break;
    case 'c': result += condition(depth); break;
    case 'k': result += format("({}){}", type.name(), _dice.pick({1, 2, 3, 4, 7, 16, 100})); break;
    case 'W': result += type.wrapping().name(); break;
    default: result += type.name();
    }
  }
  return result;
}

std::string Expressions::condition(int depth) {
  const char* comparison = _dice.pick(comparisons);
  switch (_dice.between(0, depth > 0 ? 7 : 3)) {
  case 0:
  case 1: {
    Type type = _dice.pick({Int, Int, Uint, Ulong});
    Index left = index(type, 1);
    if (_dice.percent(50)) return format("({} {} {})", left.text, comparison, index(type, 0).text);
    return format("({} {} {})", left.text, comparison, _dice.between(0, _dice.pick({8, 40, 300})));
  }
  case 2:
    return format("({} % {} {} 1)", index(Int, 1).text, _dice.pick({2, 3, 5, 32}), comparison);
  case 3: return format("(({} & {}) != 0)", leaf(Uint), _dice.pick({1, 2, 7, 256}));
  case 4:
    return format("({} {} {})", condition(depth - 1), _dice.pick({"&&", "||"}),
                  condition(depth - 1));
  default:
    Type type = randomType(_dice);
    const char* reduction = type.isVector() ? _dice.pick({"any", "all"}) : "";
    return format("{}({} {} {})", reduction, value(type, depth - 1), comparison,
                  value(type, depth - 1));
  }
}

std::string Expressions::literal(Type type) {
  if (type.isReal()) return format("({})({}.5f)", type.name(), _dice.between(-9, 9));
  // Values just short of where a type wraps make neighbouring work-items wrap apart.
  uint64_t edge = _dice.pick({0, 0, 0, 1, 2}) * (uint64_t(1) << (type.bits - 1));
  uint64_t value = edge + _dice.between(-20, 20);
  return format("({})({}){}L", type.name(), type.element().name(),
                int64_t(value | (value == 1UL << 63)));
}

std::string Expressions::leaf(Type type) {
  std::vector<Place> places;
  for (const Place& place : _scope.places)
    if (place.uniform || !_uniform) places.push_back(place);
  int choice = _dice.between(0, 99);
  if (choice < 8) return literal(type);
  if (choice < 30) return load(type);
  if (choice < 45 || places.empty()) return reshape(index(Int, 1).text, Int, type);
  // Prefer a place that needs no conversion.
  Place place = _dice.pick(places);
  for (int tries = 0; tries < 2 && place.type != type; ++tries) place = _dice.pick(places);
  return reshape(element(place), place.type, type);
}

std::string Expressions::load(Type type) {
  Input input = _dice.pick(_inputs);
  switch (_dice.between(0, 9)) {
  case 0: {
    // The lanes that pass the test are contiguous with none of those before them.
    std::string wrapped = format("({} - {}u)", index(Uint, 1).text, _dice.between(1, 20));
    return reshape(
        format("({2})({0} < (uint)n ? {1}[{0}] : ({2})0)", wrapped, input.name, input.type.name()),
        input.type, type);
  }
  case 1:
    return reshape(format("records[{}].count", indexWithin(-inputReach, inputReach - 1)), Int,
                   type);
  case 2: return reshape(format("table[{}]", indexWithin(0, 7)), Int, type);
  case 3:
    if (!input.type.isVector()) {
      Type loaded = input.type.widened(_dice.pick({2, 3, 4}));
      return reshape(
          format("vload{}({}, {} + 1)", loaded.width, indexWithin(0, inputReach / 8), input.name),
          loaded, type);
    }
    [[fallthrough]];
  default:
    return reshape(format("{}[{}]", input.name, indexWithin(-inputReach, inputReach - 1)),
                   input.type, type);
  }
}

std::string Expressions::element(const Place& place) {
  std::string text = place.text;
  if (size_t at = text.find('#'); at != std::string::npos)
    text.replace(at, 1, indexWithin(0, place.length - 1));
  return text;
}

std::string Expressions::swizzle(int from, int count, bool distinct) {
  std::string lanes = std::string("01234567").substr(0, from), result = ".s";
  while (count-- > 0) {
    int at = _dice.between(0, int(lanes.size()) - 1);
    result += lanes[at];
    if (distinct) lanes.erase(at, 1);
  }
  return result;
}

std::string Expressions::reshape(const std::string& value, Type from, Type to) {
  if (from.width == to.width) return convert(value, from, to);
  if (!from.isVector()) return format("({})({})", to.name(), convert(value, from, to.element()));
  return convert(format("({}){}", value, swizzle(from.width, to.width, false)),
                 from.widened(to.width), to);
}

std::string Expressions::construct(Type type, int depth) {
  std::string parts;
  for (int left = type.width; left > 0;) {
    int lanes = std::min(left, _dice.pick({1, 1, 2, 4}));
    parts += (parts.empty() ? "" : ", ") + value(type.widened(lanes), depth);
    left -= lanes;
  }
  return format("(({})({}))", type.name(), parts);
}

} // namespace differential
