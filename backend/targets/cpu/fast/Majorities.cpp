#include "targets/cpu/fast/Majorities.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::cpu {
namespace {

/// A function of three inputs, with a bit for each of their eight combinations.
using TruthTable = uint8_t;
constexpr std::array<TruthTable, 3> inputTables{0xf0, 0xcc, 0xaa};
constexpr TruthTable majorityTable = 0xe8;

constexpr unsigned deepestLogic = 4;

/// Collects the inputs on the way. Fails at a fourth.
std::optional<TruthTable> tableOf(Value* value, SmallVectorImpl<Value*>& inputs, unsigned depth) {
  if (match(value, m_AllOnes())) return 0xff;
  auto* logic = dyn_cast<BinaryOperator>(value);
  if (!logic || !logic->isBitwiseLogicOp() || depth == deepestLogic) {
    size_t number = find(inputs, value) - inputs.begin();
    if (number == inputTables.size()) return std::nullopt;
    if (number == inputs.size()) inputs.push_back(value);
    return inputTables[number];
  }
  std::optional<TruthTable> left = tableOf(logic->getOperand(0), inputs, depth + 1);
  std::optional<TruthTable> right = left ? tableOf(logic->getOperand(1), inputs, depth + 1) : left;
  if (!right) return std::nullopt;
  return logic->getOpcode() == Instruction::And  ? *left & *right
         : logic->getOpcode() == Instruction::Or ? *left | *right
                                                 : *left ^ *right;
}

struct Majority {
  Instruction* result;
  /// The oldest first.
  SmallVector<Value*, 3> inputs;
};

std::vector<Majority> majoritiesIn(BasicBlock& block) {
  auto isHere = [&](Value* v) {
    return isa<Instruction>(v) && cast<Instruction>(v)->getParent() == &block;
  };
  std::vector<Majority> found;
  for (Instruction& instruction : block) {
    Majority candidate{&instruction};
    if (!instruction.isBitwiseLogicOp() ||
        tableOf(&instruction, candidate.inputs, 0) != majorityTable ||
        !all_of(candidate.inputs, isHere))
      continue;
    sort(candidate.inputs, [](Value* a, Value* b) {
      return cast<Instruction>(a)->comesBefore(cast<Instruction>(b));
    });
    found.push_back(std::move(candidate));
  }
  return found;
}

} // namespace

void chainMajorities(Function& function) {
  SmallVector<WeakTrackingVH> replaced;
  for (BasicBlock& block : function) {
    DenseMap<std::pair<Value*, Value*>, Value*> differences;
    for (auto& [result, inputs] : majoritiesIn(block)) {
      IRBuilder<> builder(result);
      auto difference = [&](Value* older, Value* newer) {
        Value*& known = differences[{older, newer}];
        return known ? known : known = builder.CreateXor(older, newer);
      };
      Value* old = difference(inputs[0], inputs[1]);
      Value* both = builder.CreateAnd(old, difference(inputs[1], inputs[2]));
      result->replaceAllUsesWith(builder.CreateXor(both, inputs[1]));
      replaced.push_back(result);
    }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
}

} // namespace cruller::cpu
