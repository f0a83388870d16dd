#include "vectorizer/transform/FullBallots.h"

#include "passes/ReplacePrimitives.h"
#include "passes/Simplify.h"
#include "vectorizer/analysis/Shapes.h"
#include "vectorizer/transform/Prepare.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using cruller::passes::Primitive;

namespace cruller::vectorizer {
namespace {

bool asksForActiveLanes(const Instruction& call) {
  std::optional<Primitive> primitive = passes::primitiveOf(&call);
  return primitive == Primitive::ActiveLanes ||
         (primitive == Primitive::Ballot &&
          PatternMatch::match(call.getOperand(1), PatternMatch::m_One()));
}

} // namespace

void foldFullBallots(Function& function, passes::Optimizer& optimizer, unsigned subGroupSize) {
  bool askedForSize = false;
  passes::replacePrimitives(function, [&](Instruction& call, Primitive called) -> Value* {
    if (called != Primitive::SubGroupSize) return nullptr;
    askedForSize = true;
    return ConstantInt::get(call.getType(), subGroupSize);
  });
  if (askedForSize) {
    optimizer.run(function, "instcombine<no-verify-fixpoint>,simplifycfg,loop-simplify");
    passes::unrollShortLoops(function, optimizer);
    prepare(function, optimizer);
  }

  if (none_of(instructions(function), asksForActiveLanes)) return;
  BlockOrder order(function);
  Shapes shapes(order, Axis::lanes(0));
  for (Instruction& call : instructions(function))
    if (asksForActiveLanes(call) && !shapes.isPartial(call.getParent()))
      call.replaceAllUsesWith(
          ConstantInt::get(call.getType(), maskTrailingOnes<uint64_t>(subGroupSize)));
  optimizer.run(function, "sccp,early-cse,simplifycfg<no-speculate-blocks>,adce");
  prepare(function, optimizer);
}

} // namespace cruller::vectorizer
