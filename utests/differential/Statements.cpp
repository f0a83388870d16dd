#include "Statements.h"

#include "Launch.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace differential {

using fmt::format;

void Statements::line(const std::string& text) {
  _body += std::string(size_t(_indentation) * 2, ' ') + text + "\n";
}

std::string Statements::newName(const char* prefix) { return format("{}{}", prefix, _names++); }

Expressions Statements::expressions(const Scope& scope, bool uniform) {
  return {_dice, scope, _frame.inputs, uniform};
}

void Statements::add(Scope& scope, int count) {
  for (int i = _dice.between(2, 4); i > 0; --i) declare(scope);
  if (scope.converged && !scope.sharing.empty()) changeSharing(scope);
  for (_budget = count; _budget > 0;) statement(scope);
}

void Statements::observe(const Scope& scope, size_t first) {
  for (size_t i = first; i < scope.places.size(); ++i) {
    const Place& place = scope.places[i];
    std::string text = place.text, loop;
    if (size_t at = text.find('#'); at != std::string::npos) {
      text.replace(at, 1, "e");
      loop = format("for (int e = 0; e < {}; e++) ", place.length);
    }
    line(format("{}hash = hash * 31 + {};", loop, digest(text, place.type)));
  }
}

void Statements::statement(Scope& scope) {
  bool mayNest = --_budget > 0 && scope.depth < 4;
  if (_frame.callsSubGroups && !scope.irreducible && _dice.percent(25)) return meet(scope);
  if (!scope.sharing.empty() && _dice.percent(35)) {
    if (!scope.converged || _dice.percent(55)) return useShared(scope);
    return _dice.percent(85) ? changeSharing(scope) : reduceTree(scope);
  }
  if (scope.depth > 0 && _dice.percent(15)) return jump(scope);
  int choice = _dice.between(0, mayNest ? 99 : 54);
  if (choice < 30) return assign(scope);
  if (choice < 36) return exchange(scope);
  if (choice < 48) return declare(scope);
  if (choice < 52) return atomic(scope);
  if (choice < 55) return _dice.percent(50) ? accumulate(scope) : walk(scope);
  if (choice < 71) return branch(scope);
  if (choice < 87) return loop(scope);
  if (choice < 91) return switchCases(scope);
  if (choice < 94) return skipAhead(scope);
  if (choice < 96) return irreducibleLoop(scope);
  call(scope);
}

void Statements::declare(Scope& scope) {
  int choice = _dice.between(0, 99);
  if (choice < 14) return declareArray(scope);
  if (choice < 19) return declareRecord(scope);
  if (choice < 25) return declarePointer(scope);
  bool uniform = _dice.percent(25);
  std::string name = newName(uniform ? "u" : "v");
  if (choice < 37) {
    Index index = expressions(scope, uniform).index(Int, 2);
    line(format("int {} = {};", name, index.text));
    scope.indices.push_back({name, index.low, index.high, uniform});
    return;
  }
  Type type = randomType(_dice);
  line(format("{} {} = {};", type.name(), name,
              (uniform ? expressions(scope, true) : anyExpressions(scope)).value(type)));
  scope.places.push_back({name, type, 1, uniform});
}

void Statements::declareArray(Scope& scope) {
  Place array{newName("p"), randomType(_dice), _dice.pick({2, 3, 4, 5, 8, 19})};
  Scope inner = scope;
  inner.indices.push_back({"e", 0, array.length - 1, true});
  line(format("{0} {1}[{2}]; for (int e = 0; e < {2}; e++) {1}[e] = {3};", array.type.name(),
              array.text, array.length, anyExpressions(inner).value(array.type, 1)));
  array.text += "[#]";
  scope.places.push_back(array);
}

void Statements::declareRecord(Scope& scope) {
  std::string name = newName("r");
  line(format("Record {} = records[{}];", name,
              anyExpressions(scope).indexWithin(0, inputReach - 1)));
  scope.records.push_back(name);
  scope.places.insert(scope.places.end(), {{name + ".tag", {Type::Signed, 8}},
                                           {name + ".count", Int},
                                           {name + ".pair", {Type::Unsigned, 16, 2}},
                                           {name + ".parts[#]", {Type::Signed, 16}, 3},
                                           {name + ".total", Long}});
}

/// Points to one of two places of the same type and address space, chosen at run time.
void Statements::declarePointer(Scope& scope) {
  auto addressable = [](const Place& place) { return place.writable && !place.uniform; };
  Place first = _dice.pick(scope.places);
  if (!addressable(first)) return;
  std::vector<Place> others;
  for (const Place& place : scope.places)
    if (addressable(place) && place.type == first.type && place.external == first.external)
      others.push_back(place);
  // Global reals are stored in a way of their own.
  if (first.external && first.type.isReal()) return;
  Expressions any = anyExpressions(scope);
  std::string name = newName("q");
  line(format("{}{}* {} = {} ? &{} : &{};", first.external ? "global " : "", first.type.name(),
              name, any.condition(), any.element(first), any.element(_dice.pick(others))));
  scope.places.push_back(
      {.text = "(*" + name + ")", .type = first.type, .external = first.external});
}

void Statements::assign(const Scope& scope) {
  if (scope.records.size() > 1 && _dice.percent(10))
    return line(format("{} = {};", _dice.pick(scope.records), _dice.pick(scope.records)));
  Place place = _dice.pick(scope.places);
  if (place.external && _dice.percent(60)) place = _dice.pick(scope.places);
  while (!place.writable || (place.uniform && !scope.converged)) place = _dice.pick(scope.places);
  Expressions source = place.uniform ? expressions(scope, true) : anyExpressions(scope);
  std::string target = source.element(place);
  Type type = place.type;
  if (type.isVector() && _dice.percent(40)) {
    type.width = _dice.between(1, std::min(type.width, 4));
    target += source.swizzle(place.type.width, type.width, true);
  }
  std::string value = source.value(type);
  // The host compares bits, so it must not see a NaN.
  if (type.isReal() && place.external)
    return line(format("{} = fmax({}, ({})-1e30f);", target, value, type.name()));
  const char* operation = type.isReal()                 ? _dice.pick({"=", "+=", "-="})
                          : type.kind == Type::Unsigned ? _dice.pick({"=", "+=", "^="})
                                                        : _dice.pick({"=", "^="});
  line(format("{} {} {};", target, operation, value));
}

/// Keeps what a place held before it was overwritten, perhaps only in some work-items.
void Statements::exchange(Scope& scope) {
  Place place = _dice.pick(_dice.percent(60) ? _frame.scope.places : scope.places);
  if (!place.writable || place.uniform || (place.external && place.type.isReal()))
    return assign(scope);
  Expressions any = anyExpressions(scope);
  std::string name = newName("v"), target = any.element(place);
  std::string condition = _dice.percent(80) ? any.condition() : "1";
  line(format("{0} {1} = {2}; if ({3}) {{ {1} = {4}; {4} = {5}; }}", place.type.name(), name,
              any.value(place.type, 0), condition, target, any.value(place.type, 1)));
  scope.places.push_back({name, place.type});
}

void Statements::atomic(const Scope& scope) {
  // Each operation has counters of its own, as only like ones commute.
  constexpr const char* operations[] = {"add", "sub", "max", "min", "or", "and", "xor"};
  constexpr int each = 16, tickets = each * std::size(operations);
  static_assert(tickets + 2 <= counterCount);
  Expressions any = anyExpressions(scope);
  int choice = _dice.between(0, std::size(operations) + 1);
  if (choice < int(std::size(operations)))
    return line(format("atomic_{}(&counters[{} + {}], {});", operations[choice], choice * each,
                       any.indexWithin(0, each - 1), any.value(Uint, 1)));
  // Whoever draws which ticket, their sum is the same.
  if (_dice.percent(50))
    return line(
        format("atomic_add(&counters[{}], atomic_inc(&counters[{}]));", tickets, tickets + 1));
  line(format("hash += atomic_{}(&{}, {});", _dice.pick({"xchg", "add", "max"}),
              any.element(_frame.scope.places[0]), any.value(Uint, 1)));
}

/// Writes a helper function for this very point of the kernel, and calls it.
void Statements::call(Scope& scope) {
  std::string name = _frame.name + newName("_helper");
  Type first = randomType(_dice), second = randomType(_dice);
  bool takesRecord = !scope.records.empty(), together = scope.converged && _dice.percent(60);

  Scope inner = nested(scope, together);
  inner.places = _frame.scope.places;
  inner.places.insert(inner.places.end(),
                      {{"first", first}, {"second", second}, {"(*result)", Uint}});
  if (takesRecord) inner.places.push_back({"record.parts[#]", {Type::Signed, 16}, 3});
  inner.indices = _frame.scope.indices;
  inner.records.clear();
  inner.jumps = {{"return hash + 1;", together, scope.sharing}};

  std::string caller = std::exchange(_body, {});
  int indentation = std::exchange(_indentation, 0);
  block(format("{}uint {}({}, {} first, {} second, uint* result{}) {{\n{}",
               _dice.percent(15) ? "__attribute__((noinline)) " : "", name, _frame.parameters,
               first.name(), second.name(), takesRecord ? ", Record record" : "", _frame.prologue),
        inner, "  return hash;\n}\n");
  _helpers += std::exchange(_body, caller);
  _indentation = indentation;

  for (int calls = _dice.pick({1, 1, 2}); calls > 0; --calls) {
    Expressions any = anyExpressions(scope);
    std::string result = newName("v");
    line(format("uint {0} = 7; hash ^= {1}({2}, {3}, {4}, &{0}{5});", result, name,
                _frame.arguments, any.value(first, 1), any.value(second, 1),
                takesRecord ? ", " + _dice.pick(scope.records) : ""));
    scope.places.push_back({result, Uint});
  }
}

} // namespace differential
