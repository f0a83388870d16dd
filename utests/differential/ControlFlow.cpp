// Branches, loops and jumps. Every loop has a counter that only it changes, so all of them end.
#include "Statements.h"

#include "Launch.h"

#include <fmt/core.h>

namespace differential {
namespace {

using fmt::format;

/// No statement runs more often than this in one work-item.
constexpr int maxTrips = 150;

void setJump(Scope& scope, const Jump& jump) {
  std::erase_if(scope.jumps, [&](const Jump& other) { return other.statement == jump.statement; });
  scope.jumps.push_back(jump);
}

} // namespace

Scope Statements::nested(const Scope& scope, bool together) {
  Scope inner = scope;
  inner.converged = together;
  ++inner.depth;
  return inner;
}

/// Leaves the shared arrays in the use in which it found them.
void Statements::block(const std::string& opening, Scope scope, const std::string& closing) {
  line(opening);
  ++_indentation;
  const size_t firstPlace = scope.places.size();
  const std::vector<Sharing> sharing = scope.sharing;
  for (int count = _dice.between(1, 4); count > 0; --count) statement(scope);
  observe(scope, firstPlace);
  if (scope.sharing != sharing) barrier(scope, sharing);
  --_indentation;
  line(closing);
}

void Statements::branch(const Scope& scope) {
  bool uniform = _dice.percent(scope.sharing.empty() ? 30 : 50);
  Scope inner = nested(scope, scope.converged && uniform);
  block(format("if ({}) {{", expressions(scope, uniform).condition()), inner);
  if (_dice.percent(40)) block("else {", inner);
}

void Statements::loop(Scope& scope) {
  int trips = std::min(_dice.pick({2, 3, 4, 5, 9, 17}), maxTrips / scope.trips);
  if (trips < 2) return assign(scope);
  bool uniform = _dice.percent(55), together = scope.converged && uniform && _dice.percent(65);
  Expressions outside = expressions(scope, uniform);
  std::string counter = newName("k");
  std::string bound =
      _dice.percent(25) ? std::to_string(trips) : format("(int){}", outside.indexWithin(0, trips));

  Scope inner = nested(scope, together);
  inner.trips *= trips;
  for (const char* statement : {"break;", "continue;"})
    setJump(inner, {statement, together, scope.sharing});
  // The bound may change as the loop runs, but stays in its range.
  Index index{counter, 0, trips + 1, uniform};
  int form = _dice.between(0, 6);
  if (form == 0) {
    // As in a grid-stride loop, each work-item starts at its own place.
    Index start = outside.index(Int, 0);
    int stride = _dice.pick({1, 2, 16, 64});
    index = {counter, start.low, start.high + int64_t(trips) * stride, uniform};
    inner.indices.push_back(index);
    return block(format("for (int {0} = {1}; {0} < min(n, {1} + {2}); {0} += {3}) {{", counter,
                        start.text, trips * stride, stride),
                 inner);
  }
  inner.indices.push_back(index);
  if (form == 1)
    return block(format("for (int {0} = {1}; {0} > 0; {0}--) {{", counter, bound), inner);
  if (form > 3)
    return block(format("for ({0} {1} = 0; {1} < {2}; {1}++) {{",
                        _dice.pick({"int", "int", "uint", "size_t", "uchar"}), counter, bound),
                 inner);

  // These counters outlive their loops, which work-items may leave at different times.
  line(format("int {} = 0;", counter));
  std::string test = format("{}++ < {}", counter, bound);
  if (_dice.percent(60)) test += format(" && ({} < 2 || {})", counter, outside.condition());
  if (form == 2)
    block(format("while ({}) {{", test), inner);
  else
    block("do {", inner, format("}} while ({});", test));
  index.uniform = together;
  scope.indices.push_back(index);
  scope.places.push_back({.text = counter, .type = Int, .uniform = together, .writable = false});
}

/// A sum that is kept in global memory, while the loop reads what may be the same buffer.
void Statements::accumulate(const Scope& scope) {
  Scope inner = scope;
  inner.indices.push_back({"e", 0, 7, true});
  Expressions outside = anyExpressions(scope), inside = expressions(inner, false);
  const std::vector<Place>& outputs = _frame.scope.places;
  line(format("for (int e = 0; e < {}; e++) {} += {} + {};", outside.indexWithin(0, 7),
              outside.element(outputs[0]), inside.value(Uint, 1),
              _dice.percent(50) ? inside.element(outputs[1]) : "e"));
}

/// Each work-item goes along a stretch of an input, up or down.
void Statements::walk(const Scope& scope) {
  constexpr int longest = 70;
  const Input& input = _frame.inputs[_dice.between(0, 1)];
  Expressions varying = expressions(scope, false);
  std::string start = varying.indexWithin(0, inputReach / 2);
  std::string length = anyExpressions(scope).indexWithin(0, longest);
  std::string element = format("{}[from {} e]", input.name, _dice.pick({"+", "+", "-"}));
  line(format("{{ int from = {}, count = {}; uint sum = 0;", start, length));
  line(format("  for (int e = 0; e < count; e++) sum {} {}; hash ^= sum; }}",
              _dice.pick({"+=", "^=", "|="}), digest(element, input.type)));
}

void Statements::switchCases(const Scope& scope) {
  Scope inner = nested(scope, false);
  setJump(inner, {"break;"});
  line(format("switch ({}) {{", anyExpressions(scope).indexWithin(0, 7)));
  ++_indentation;
  for (int label = _dice.between(0, 2); label < 8; label += _dice.between(1, 4))
    block(format("case {}: {{", label), inner, _dice.percent(70) ? "} break;" : "}");
  if (_dice.percent(60)) block("default: {", inner);
  --_indentation;
  line("}");
}

void Statements::skipAhead(const Scope& scope) {
  std::string label = newName("after");
  bool together = scope.converged && _dice.percent(30);
  Scope inner = nested(scope, together);
  inner.jumps.insert(inner.jumps.end(), 3, {format("goto {};", label), together, scope.sharing});
  block("{", inner, format("}} {}:;", label));
}

/// A cycle with two ways in.
void Statements::irreducibleLoop(const Scope& scope) {
  constexpr int trips = 3;
  if (scope.trips * trips > maxTrips) return assign(scope);
  std::string counter = newName("k");
  Scope inner = nested(scope, false);
  inner.trips *= trips;
  inner.irreducible = true;
  inner.indices.push_back({counter, 0, trips});
  line(
      format("int {0} = 0; if ({1}) goto {0}_middle;", counter, anyExpressions(scope).condition()));
  block(format("{}_top: {{", counter), inner);
  block(format("{}_middle: {{", counter), inner,
        format("}} if (++{0} < {1} && {2}) goto {0}_top;", counter, trips,
               anyExpressions(inner).condition()));
}

void Statements::jump(const Scope& scope) {
  std::vector<Jump> allowed;
  for (const Jump& jump : scope.jumps)
    if (scope.converged || !jump.together) allowed.push_back(jump);
  if (allowed.empty()) return assign(scope);
  Jump chosen = _dice.pick(allowed);
  // Work-items that stay behind in a converged block may still meet a barrier there.
  bool uniform = scope.converged || _dice.percent(25);
  bool synchronise = chosen.together && chosen.sharing != scope.sharing;
  line(format("if ({}) {{ {}{} }}", expressions(scope, uniform).condition(),
              synchronise ? "BARRIER; " : "", chosen.statement));
}

} // namespace differential
