// Random expressions. They have no side effects, and exactly one right value: nothing overflows or
// goes out of bounds, only correctly rounded operations are used, and no NaN shows its bits.
#pragma once

#include "Dice.h"
#include "Scope.h"

namespace differential {

/// A kernel's read-only buffer.
struct Input {
  std::string name;
  Type type;
};

Type randomType(Dice& dice);

std::string convert(const std::string& value, Type from, Type to);

/// A uint that depends on all of the value.
std::string digest(const std::string& value, Type type);

class Expressions {
public:
  /// With `uniform`, all work-items of a group get the same values.
  Expressions(Dice& dice, const Scope& scope, const std::vector<Input>& inputs, bool uniform)
      : _dice(dice), _scope(scope), _inputs(inputs), _uniform(uniform) {}

  std::string value(Type type, int depth = 2);
  std::string condition(int depth = 1);

  /// Computed in `type`, which is at least as wide as int.
  Index index(Type type, int depth);
  std::string indexWithin(int low, int high);

  /// The place with a subscript, if it needs one.
  std::string element(const Place& place);
  std::string swizzle(int from, int count, bool distinct);

private:
  std::string expand(std::string_view pattern, Type type, int depth);
  std::string literal(Type type);
  std::string leaf(Type type);
  std::string load(Type type);
  std::string reshape(const std::string& value, Type from, Type to);
  std::string construct(Type type, int depth);
  Index indexLeaf(Type type);
  Index combine(const Index& left, Type type, int depth);

  Dice& _dice;
  const Scope& _scope;
  const std::vector<Input>& _inputs;
  bool _uniform;
};

} // namespace differential
