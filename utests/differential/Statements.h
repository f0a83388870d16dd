// Random statements, one to a line, that fold all they compute into the variable `hash`.
#pragma once

#include "Expressions.h"

namespace differential {

/// What a kernel and its helper functions have in common.
struct Frame {
  std::string name;
  std::vector<Input> inputs;
  /// Each helper function takes the kernel's memory, and starts with the same declarations.
  std::string parameters, arguments, prologue;
  bool callsSubGroups = false;
  bool callsCollectives = false;
  /// What is in scope after the prologue.
  Scope scope;
};

class Statements {
public:
  Statements(Dice& dice, const Frame& frame) : _dice(dice), _frame(frame) {}

  /// Declares some variables, then adds about `count` statements.
  void add(Scope& scope, int count);
  /// Folds the places from `first` on into the hash.
  void observe(const Scope& scope, size_t first);
  void line(const std::string& text);

  const std::string& helpers() const { return _helpers; }
  const std::string& body() const { return _body; }

private:
  // Statements.cpp
  Expressions expressions(const Scope& scope, bool uniform);
  /// Often uniform too, although nothing depends on that.
  Expressions anyExpressions(const Scope& scope) { return expressions(scope, _dice.percent(20)); }
  std::string newName(const char* prefix);
  void statement(Scope& scope);
  void declare(Scope& scope);
  void declareArray(Scope& scope);
  void declareRecord(Scope& scope);
  void declarePointer(Scope& scope);
  void assign(const Scope& scope);
  void exchange(Scope& scope);
  void atomic(const Scope& scope);
  void call(Scope& scope);

  // ControlFlow.cpp
  Scope nested(const Scope& scope, bool together);
  void block(const std::string& opening, Scope scope, const std::string& closing = "}");
  void branch(const Scope& scope);
  void loop(Scope& scope);
  void accumulate(const Scope& scope);
  void walk(const Scope& scope);
  void switchCases(const Scope& scope);
  void skipAhead(const Scope& scope);
  void irreducibleLoop(const Scope& scope);
  void jump(const Scope& scope);

  // Sharing.cpp
  void barrier(Scope& scope, const std::vector<Sharing>& next);
  void changeSharing(Scope& scope);
  void useShared(const Scope& scope);
  void reduceTree(Scope& scope);

  // SubGroups.cpp
  void meet(Scope& scope);
  void meetAnyLanes(Scope& scope);
  void meetWholeSubGroup(Scope& scope);
  void collect(Scope& scope);
  void keep(Scope& scope, Type type, const std::string& value);

  Dice& _dice;
  const Frame& _frame;
  std::string _helpers, _body;
  int _indentation = 1;
  int _names = 0;
  /// How many more statements may open a block.
  int _budget = 0;
};

} // namespace differential
