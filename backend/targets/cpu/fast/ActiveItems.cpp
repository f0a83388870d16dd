#include "targets/cpu/fast/ActiveItems.h"

#include "passes/Primitives.h"
#include "vectorizer/Markers.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;
using cruller::passes::Primitive;

namespace cruller::cpu {
namespace {

constexpr unsigned deepestBound = 8;

/// The local id stands in this relation to `bound`.
struct Guard {
  CmpInst::Predicate predicate;
  Value* bound;
};

class Finder {
public:
  Finder(Function& region, const Storage& storage)
      : region(region), storage(storage), dominators(region) {}

  Function* run() {
    SmallVector<Guard> guards;
    for (BasicBlock& block : region) {
      if (none_of(block, [&](Instruction& i) { return storage.hasOwnEffect(i); })) continue;
      std::optional<Guard> guard = guardOf(block);
      if (!guard) return nullptr;
      guards.push_back(*guard);
    }

    IRBuilder<> builder(region.getContext());
    count = Function::Create(
        FunctionType::get(builder.getInt64Ty(), region.getFunctionType()->params(), false),
        Function::InternalLinkage, region.getName() + ".count", region.getParent());
    builder.SetInsertPoint(BasicBlock::Create(region.getContext(), "", count));
    // One work-item always runs, to pass the shared values on.
    Value* most = builder.getInt64(1);
    for (auto [predicate, bound] : guards) {
      Value* limit = builder.CreateFreeze(copy(bound, builder));
      if (CmpInst::isSigned(predicate))
        limit = builder.CreateBinaryIntrinsic(Intrinsic::smax, limit,
                                              Constant::getNullValue(limit->getType()));
      limit = builder.CreateZExt(limit, builder.getInt64Ty());
      if (CmpInst::isTrueWhenEqual(predicate))
        limit = builder.CreateBinaryIntrinsic(Intrinsic::uadd_sat, limit, builder.getInt64(1));
      most = builder.CreateBinaryIntrinsic(Intrinsic::umax, most, limit);
    }
    builder.CreateRet(most);
    return count;
  }

private:
  std::optional<Guard> guardOf(BasicBlock& block) const {
    for (DomTreeNode* node = dominators[&block]; node; node = node->getIDom()) {
      BasicBlock* from = node->getBlock()->getSinglePredecessor();
      auto* branch = from ? dyn_cast<BranchInst>(from->getTerminator()) : nullptr;
      if (!branch || !branch->isConditional()) continue;
      if (auto guard = guardIn(branch->getCondition(), branch->getSuccessor(0) == node->getBlock()))
        return guard;
    }
    return std::nullopt;
  }

  std::optional<Guard> guardIn(Value* condition, bool holds) const {
    Value *left, *right;
    if (holds ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
              : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
      std::optional<Guard> guard = guardIn(left, holds);
      return guard ? guard : guardIn(right, holds);
    }

    auto* compare = dyn_cast<ICmpInst>(condition);
    if (!compare) return std::nullopt;
    CmpInst::Predicate predicate = holds ? compare->getPredicate() : compare->getInversePredicate();
    left = compare->getOperand(0), right = compare->getOperand(1);
    if (isLocalId(right)) {
      std::swap(left, right);
      predicate = CmpInst::getSwappedPredicate(predicate);
    }
    bool limits =
        ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate) || predicate == ICmpInst::ICMP_EQ;
    if (!limits || !isLocalId(left) || !isKnownAtStart(right, deepestBound)) return std::nullopt;
    return Guard{predicate, right};
  }

  static bool isLocalId(Value* value) {
    Value* id;
    return value->getType()->getScalarSizeInBits() >= 16 &&
           match(value, m_TruncOrSelf(m_Value(id))) &&
           passes::primitiveOf(id) == Primitive::LocalId && passes::dimensionOf(id) == 0;
  }

  bool isKnownAtStart(const Value* value, unsigned depth) const {
    auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction) return true;
    if (auto* load = dyn_cast<LoadInst>(instruction))
      return any_of(storage.shared,
                    [&](SharedValue shared) { return load->getPointerOperand() == shared.before; });
    std::optional<Primitive> primitive = passes::primitiveOf(instruction);
    return depth > 0 && primitive != Primitive::LocalId && primitive != Primitive::GlobalId &&
           !passes::seesSubGroup(primitive) && !vectorizer::markerOf(instruction) &&
           isSafeToSpeculativelyExecute(instruction) &&
           all_of(instruction->operands(), [&](Value* v) { return isKnownAtStart(v, depth - 1); });
  }

  Value* copy(Value* value, IRBuilderBase& builder) const {
    if (auto* argument = dyn_cast<Argument>(value)) return count->getArg(argument->getArgNo());
    auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction) return value;
    Instruction* result = instruction->clone();
    for (Use& operand : result->operands()) operand.set(copy(operand, builder));
    result->setDebugLoc({});
    return builder.Insert(result);
  }

  Function& region;
  const Storage& storage;
  DominatorTree dominators;
  Function* count = nullptr;
};

} // namespace

Function* buildActiveItemCount(Function& region, const Storage& storage) {
  return Finder(region, storage).run();
}

} // namespace cruller::cpu
