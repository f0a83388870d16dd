#include "targets/cpu/fast/ShortenChains.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::cpu {
namespace {

/// In cycles.
constexpr unsigned loadLatency = 4;

class Timeline {
public:
  void record(Instruction& instruction) {
    unsigned start = 0;
    if (!isa<PHINode>(instruction))
      for (Value* operand : instruction.operands()) start = std::max(start, ready.lookup(operand));
    ready[&instruction] = start + (isa<LoadInst>(instruction) ? loadLatency : 1);
  }

  void regroup(Instruction& outer) {
    Instruction* inner;
    Value *early, *late, *other;
    if (!outer.getType()->isIntegerTy() ||
        !match(&outer, m_c_Xor(m_CombineAnd(m_Instruction(inner),
                                            m_OneUse(m_Xor(m_Value(early), m_Value(late)))),
                               m_Value(other))) ||
        inner->getParent() != outer.getParent())
      return;
    if (ready.lookup(early) > ready.lookup(late)) std::swap(early, late);
    if (ready.lookup(late) <= std::max(ready.lookup(early), ready.lookup(other))) return;
    inner->moveBefore(outer.getIterator());
    inner->setOperand(0, early);
    inner->setOperand(1, other);
    outer.setOperand(0, late);
    outer.setOperand(1, inner);
    record(*inner);
  }

private:
  /// Counted from the start of the block.
  DenseMap<Value*, unsigned> ready;
};

} // namespace

void shortenChains(Function& function) {
  for (BasicBlock& block : function) {
    Timeline timeline;
    for (Instruction& instruction : block) {
      timeline.regroup(instruction);
      timeline.record(instruction);
    }
  }
}

} // namespace cruller::cpu
