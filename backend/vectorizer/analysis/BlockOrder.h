// The order in which a tile runs a function's blocks: topological but for back edges, with each
// loop and each dominator subtree in one piece.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace cruller::vectorizer {

/// The function must be reducible, with its loops in simplified form.
class BlockOrder {
public:
  explicit BlockOrder(llvm::Function& function);

  llvm::ArrayRef<llvm::BasicBlock*> blocks() const { return order; }
  unsigned indexOf(const llvm::BasicBlock* block) const { return indices.at(block); }

  bool precedes(const llvm::Instruction& a, const llvm::Instruction& b) const {
    return a.getParent() == b.getParent() ? a.comesBefore(&b)
                                          : indexOf(a.getParent()) < indexOf(b.getParent());
  }

  /// The nearest dominator that is in no loop but those around `block` too.
  llvm::BasicBlock* parentOf(const llvm::BasicBlock* block) const { return parents.lookup(block); }

  /// The index of a loop's last block, its latch.
  unsigned endOf(const llvm::Loop& loop) const {
    return indexOf(loop.getHeader()) + loop.getNumBlocks() - 1;
  }

  const llvm::DominatorTree& dominators() const { return dominatorTree; }
  const llvm::LoopInfo& loops() const { return loopInfo; }

  /// A guess at how many times a block runs.
  double weightOf(const llvm::BasicBlock* block) const;

private:
  llvm::DominatorTree dominatorTree;
  llvm::LoopInfo loopInfo;
  std::vector<llvm::BasicBlock*> order;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> indices;
  llvm::DenseMap<const llvm::BasicBlock*, llvm::BasicBlock*> parents;
};

} // namespace cruller::vectorizer
