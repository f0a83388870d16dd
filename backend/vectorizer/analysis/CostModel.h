// Estimates the cycles that a work-item takes in a tile of a given size. A tile pays when it hides
// latency or shares loads and scalar work, and costs when its values no longer fit in registers.
#pragma once

#include "vectorizer/Tile.h"
#include "vectorizer/analysis/Accesses.h"

namespace cruller::vectorizer {

/// In instructions, roughly, for one register's worth of lanes.
double costOf(AccessPattern pattern);

bool usesDivider(const llvm::Instruction& instruction);

class CostModel {
public:
  CostModel(const BlockOrder& order, Orientation orientation, VectorUnit unit);

  double cyclesPerItem(Tile tile) const;

  /// In instructions: all of it, and the largest piece that runs again and again.
  double codeSize(Tile tile) const;
  double hotCodeSize(Tile tile) const;

  /// Whether a vector with a few work-items in it would take much longer than scalar code,
  /// and long enough to matter.
  bool wastesEmptyLanes() const;

  /// Whether most of the work is on vectors that fill a register in one work-item.
  bool isVectorisedByHand() const;

  bool rowsDiverge() const { return rowShapes.hasDivergence(); }

private:
  struct Operation {
    enum Kind { Scalar, Vector, EachLane } kind;
    /// In instructions, for each register or each lane.
    double cost;
    /// Of one lane, in the widest value involved.
    unsigned bits;
    bool perRow;
    unsigned rowsPerBlock = 0;
  };

  /// A value comes into registers, or leaves them.
  struct Change {
    int sign;
    unsigned bits;
    bool perRow;
  };

  /// The body of a loop without the loops inside it, or the code outside all loops.
  struct Span {
    double weight = 1;
    bool diverges = false;
    /// In cycles: the longest chain of dependent instructions, and the longest that one iteration
    /// hands on to the next.
    double criticalPath = 0, recurrence = 0;
    std::vector<Operation> operations;
    std::vector<Change> changes;
  };

  struct Counts {
    double scalar = 0, vector = 0;
  };

  void survey(llvm::ArrayRef<const llvm::BasicBlock*> blocks, Span& span) const;
  Operation describe(const llvm::Instruction& instruction) const;
  double latencyOf(const llvm::Instruction& instruction) const;
  unsigned bitsOf(const llvm::Value* value) const;
  unsigned registersFor(unsigned bits, Tile tile) const;
  Counts count(const Span& span, Tile tile) const;
  int pressure(const Span& span, Tile tile) const;

  Shapes shapes, rowShapes;
  VectorUnit unit;
  std::vector<Span> spans;
};

} // namespace cruller::vectorizer
