// Finds the shape of every value in a function, and where work-items part and meet again.
#pragma once

#include "vectorizer/analysis/BlockOrder.h"
#include "vectorizer/analysis/Shape.h"

#include <llvm/ADT/DenseSet.h>

namespace cruller::vectorizer {

/// Which work-items are compared.
struct Axis {
  enum Kind { Lanes, Rows, Group } kind;
  unsigned dimension = 0;

  static Axis lanes(unsigned dimension) { return {Lanes, dimension}; }
  static Axis rows(unsigned dimension) { return {Rows, dimension}; }
  static Axis group() { return {Group}; }
};

/// Shapes hold between work-items that run an instruction together, in the same iteration of all
/// loops around it. The function must be in LCSSA form, so that other uses go through a phi.
class Shapes {
public:
  enum class Control { AsWritten, Linearized };

  Shapes(const BlockOrder& order, Axis axis, Control control = Control::AsWritten);

  const llvm::LoopInfo& loops() const { return order.loops(); }

  /// Whether an index that may wrap between lanes counts as strided. See trustedAddressBits.
  bool trustsIndices() const { return trusts; }

  Shape of(const llvm::Value* value) const;
  bool isUniform(const llvm::Value* value) const { return of(value).isUniform(); }

  /// Whether work-items may leave the block in different directions.
  bool diverges(const llvm::BasicBlock* block) const { return divergent.contains(block); }
  bool hasDivergence() const { return !divergent.empty(); }

  /// Whether work-items may leave the loop at different times or by different exits.
  bool diverges(const llvm::Loop& loop) const { return divergentLoops.contains(&loop); }

  /// Whether work-items may arrive together by different edges, or from different iterations.
  bool isJoin(const llvm::BasicBlock* block) const { return joins.contains(block); }

  /// Whether some work-items may run the block without the others.
  bool isPartial(const llvm::BasicBlock* block) const { return partial.contains(block); }

private:
  Shape compute(const llvm::Instruction& instruction) const;
  std::optional<Shape> ofSource(const llvm::CallInst& call) const;
  void followPathsFrom(const llvm::BasicBlock* branch);

  const BlockOrder& order;
  Axis axis;
  bool trusts;
  llvm::DenseMap<const llvm::Value*, Shape> shapes;
  llvm::DenseSet<const llvm::BasicBlock*> divergent, joins, partial;
  llvm::DenseSet<const llvm::Loop*> divergentLoops;
};

/// Whether each work-item must run the instruction for itself, even with the same operands.
bool actsPerItem(const llvm::Instruction& instruction);

} // namespace cruller::vectorizer
