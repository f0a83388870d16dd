// Emits the checks on which speculation rests, where a tile can still be given up. A strided value
// that does not wrap lies between those of its first and last lanes, so each check costs a few
// scalar instructions, whatever the width of the tile.
#pragma once

#include "vectorizer/analysis/Shapes.h"

#include <llvm/IR/IRBuilder.h>

namespace cruller::vectorizer {

/// How far back a value's operands are followed.
inline constexpr unsigned deepestChain = 12;

class CheckBuilder : public llvm::IRBuilder<> {
public:
  /// No check goes after `horizon`.
  CheckBuilder(const BlockOrder& order, const Shapes& shapes, llvm::Instruction& horizon)
      : IRBuilder(horizon.getContext()), order(order), shapes(shapes), horizon(horizon) {}

  bool isPastHorizon(const llvm::Instruction& instruction) const {
    return order.precedes(horizon, instruction);
  }

  /// Moves to a place for checks on the operands: just before their user, or if that is too late,
  /// in the entry block. False if they cannot be brought there.
  bool place(llvm::Instruction& user, llvm::ArrayRef<llvm::Value*> operands);

  /// Keeps place() from moving the instruction.
  void pin(const llvm::Instruction* instruction) { pinned.insert(instruction); }

  void require(llvm::Value* condition);

  bool canCheckLinear(const llvm::Value* value, unsigned depth = deepestChain) const;

  /// Requires that a strided value does not wrap, and returns its least and its greatest.
  std::pair<llvm::Value*, llvm::Value*> requireLinear(llvm::Value* value, bool isSigned);

private:
  void requireExact(llvm::Value* value);
  bool canMove(llvm::Value* value, const llvm::Instruction& place, unsigned depth) const;

  const BlockOrder& order;
  const Shapes& shapes;
  llvm::Instruction& horizon;
  llvm::SmallPtrSet<const llvm::Instruction*, 8> pinned;
};

} // namespace cruller::vectorizer
