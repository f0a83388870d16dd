#include "vectorizer/analysis/BlockOrder.h"

#include <llvm/ADT/PostOrderIterator.h>

#include <cmath>

using namespace llvm;

namespace cruller::vectorizer {

BlockOrder::BlockOrder(Function& function) : dominatorTree(function), loopInfo(dominatorTree) {
  // Post-order lists each block's children last first, which is how the stack below wants them.
  DenseMap<BasicBlock*, SmallVector<BasicBlock*, 2>> children;
  for (BasicBlock* block : post_order(&function)) {
    if (block->isEntryBlock()) continue;
    auto dominatorOf = [&](BasicBlock* b) { return dominatorTree[b]->getIDom()->getBlock(); };
    BasicBlock* parent = dominatorOf(block);
    for (Loop* loop; (loop = loopInfo.getLoopFor(parent)) && !loop->contains(block);)
      parent = dominatorOf(loop->getHeader());
    parents[block] = parent;
    children[parent].push_back(block);
  }

  SmallVector<BasicBlock*> stack{&function.getEntryBlock()};
  while (!stack.empty()) {
    BasicBlock* block = stack.pop_back_val();
    indices[block] = order.size();
    order.push_back(block);
    append_range(stack, children[block]);
  }
}

double BlockOrder::weightOf(const BasicBlock* block) const {
  constexpr double assumedTripCount = 16;
  return std::pow(assumedTripCount, loopInfo.getLoopDepth(block));
}

} // namespace cruller::vectorizer
