#include "targets/cpu/fast/FenceLogic.h"

#include "targets/cpu/fast/Fence.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::cpu {
namespace {

/// Whether the code generator may see a choice of bits by a constant mask in it.
bool mayChooseBits(const Value* value) {
  if (isa<BitCastInst, FreezeInst>(value)) return mayChooseBits(cast<User>(value)->getOperand(0));
  if (value->getType()->getScalarSizeInBits() < 32) return isa<Instruction>(value);
  return match(value, m_Or(m_Value(), m_Value())) || match(value, m_Xor(m_Value(), m_Value())) ||
         match(value, m_CopySign(m_Value(), m_Value()));
}

} // namespace

void fenceLogic(Function& function) {
  for (Instruction& select : instructions(function)) {
    Type* type = select.getType();
    const unsigned bits = type->getScalarSizeInBits();
    // The instruction has masks for these elements only.
    if (!isa<SelectInst>(select) || !type->isVectorTy() || (bits != 32 && bits != 64)) continue;
    for (Use& side : drop_begin(select.operands()))
      if (mayChooseBits(side)) side = fence(side, select);
  }
}

} // namespace cruller::cpu
