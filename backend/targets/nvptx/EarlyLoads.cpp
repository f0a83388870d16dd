#include "targets/nvptx/EarlyLoads.h"

#include "passes/CallGraph.h"
#include "passes/Primitives.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace cruller::nvptx {
namespace {

/// Each value holds a register from the start until it is used.
constexpr unsigned mostRegisters = 12;
constexpr unsigned deepestExpression = 24;

unsigned sizeOf(const LoadInst& load) {
  return load.getDataLayout().getTypeStoreSize(load.getType());
}

unsigned registersFor(const LoadInst& load) { return divideCeil(sizeOf(load), 4); }

bool isMovable(const LoadInst& load) {
  const auto* buffer = dyn_cast<Argument>(getUnderlyingObject(load.getPointerOperand()));
  const unsigned size = sizeOf(load);
  return load.isSimple() && buffer && buffer->hasNoAliasAttr() && buffer->onlyReadsMemory() &&
         load.getPointerAddressSpace() == passes::Global && isPowerOf2_32(size) && size <= 16 &&
         load.getAlign() >= size && load.getType()->getPrimitiveSizeInBits() == 8 * size;
}

/// LLVM has no predicated load, and would sink an ordinary one back to its use.
Value* loadIf(IRBuilderBase& builder, Value* condition, Value* address, const LoadInst& like) {
  const unsigned count = registersFor(like), bits = 8 * sizeOf(like);
  SmallVector<std::string> results;
  std::string constraints;
  for (unsigned i : seq(count)) {
    results.push_back(formatv("${0}", i));
    constraints += "=r,";
  }
  const std::string shape =
      count == 1 ? formatv("u{0}", bits).str() : formatv("v{0}.u32", count).str();
  const std::string text = formatv("@${0} ld.global.nc.{1} {{{2}}, [${3}];", count, shape,
                                   join(results, ", "), count + 1);

  Type* word = builder.getInt32Ty();
  Type* result =
      count == 1 ? word : StructType::get(word->getContext(), SmallVector<Type*>(count, word));
  auto* type = FunctionType::get(result, {condition->getType(), builder.getInt64Ty()}, false);
  CallInst* call =
      builder.CreateCall(InlineAsm::get(type, text, constraints + "b,l", /*hasSideEffects=*/true),
                         {condition, builder.CreatePtrToInt(address, builder.getInt64Ty())});
  call->setOnlyAccessesInaccessibleMemory();
  call->setDoesNotThrow();
  if (count == 1)
    return builder.CreateBitCast(builder.CreateTrunc(call, builder.getIntNTy(bits)),
                                 like.getType());
  Value* words = PoisonValue::get(FixedVectorType::get(word, count));
  for (unsigned i : seq(count))
    words = builder.CreateInsertElement(words, builder.CreateExtractValue(call, i), i);
  return builder.CreateBitCast(words, like.getType());
}

/// Computes at the kernel's start what depends on its arguments and ids alone. Null stands for all
/// else.
class Start {
public:
  Start(Function& kernel, FunctionAnalysisManager& analyses)
      : builder_(&kernel.getEntryBlock(), kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()),
        dominators_(analyses.getResult<DominatorTreeAnalysis>(kernel)),
        postDominators_(analyses.getResult<PostDominatorTreeAnalysis>(kernel)) {}

  IRBuilderBase& builder() { return builder_; }

  Value* copyOf(Value* value, unsigned depth = 0) {
    auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction) return value;
    if (auto known = copies_.find(value); known != copies_.end()) return known->second;
    if (depth > deepestExpression || instruction->mayReadOrWriteMemory() ||
        !isSafeToSpeculativelyExecute(instruction))
      return nullptr;
    SmallVector<Value*> operands;
    for (Value* operand : instruction->operands())
      if (!operands.emplace_back(copyOf(operand, depth + 1))) return copies_[value] = nullptr;
    Instruction* copy = builder_.Insert(instruction->clone());
    for (auto [use, operand] : zip_equal(copy->operands(), operands)) use.set(operand);
    return copies_[value] = copy;
  }

  /// Whether the work-item reaches the block, which comes before any loop.
  Value* reaches(BasicBlock* block) {
    if (block->isEntryBlock()) return builder_.getTrue();
    BasicBlock* above = dominators_.getNode(block)->getIDom()->getBlock();
    if (postDominators_.dominates(block, above)) return reaches(above);
    Value* outer = block->getSinglePredecessor() == above ? reaches(above) : nullptr;
    Value* turns = outer ? leadsTo(*above->getTerminator(), block) : nullptr;
    return turns ? builder_.CreateLogicalAnd(outer, turns) : nullptr;
  }

private:
  /// Of a conditional branch or a switch.
  Value* leadsTo(Instruction& fork, BasicBlock* block) {
    Value* condition = copyOf(fork.getOperand(0));
    if (!condition) return nullptr;
    if (auto* choice = dyn_cast<SwitchInst>(&fork)) {
      ConstantInt* label = choice->findCaseDest(block);
      return label ? builder_.CreateICmpEQ(condition, label) : nullptr;
    }
    return fork.getSuccessor(0) == block ? condition : builder_.CreateNot(condition);
  }

  IRBuilder<> builder_;
  DominatorTree& dominators_;
  PostDominatorTree& postDominators_;
  DenseMap<Value*, Value*> copies_;
};

/// Beside a loop, one more wait for memory counts for little.
SmallVector<LoadInst*> loadsBeforeLoops(Function& kernel) {
  constexpr unsigned mostBlocks = 64;
  SmallVector<LoadInst*> loads;
  SmallPtrSet<BasicBlock*, 16> seen;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&kernel)) {
    if (seen.size() == mostBlocks ||
        !all_of(predecessors(block), [&](BasicBlock* before) { return seen.contains(before); }))
      break;
    seen.insert(block);
    for (Instruction& instruction : *block)
      if (auto* load = dyn_cast<LoadInst>(&instruction); load && isMovable(*load))
        loads.push_back(load);
  }
  return loads;
}

} // namespace

void loadEarly(Function& kernel, passes::Optimizer& optimizer) {
  // Without barriers, the assembler does as well by itself.
  if (!passes::reachesBarrier(kernel)) return;
  const SmallVector<LoadInst*> loads = loadsBeforeLoops(kernel);
  if (loads.size() < 2) return;

  Start start(kernel, optimizer.analyses());
  unsigned registers = 0;
  for (LoadInst* load : loads) {
    if (registers + registersFor(*load) > mostRegisters) break;
    Value* address = start.copyOf(load->getPointerOperand());
    Value* condition = address ? start.reaches(load->getParent()) : nullptr;
    if (!condition) continue;
    registers += registersFor(*load);
    load->replaceAllUsesWith(loadIf(start.builder(), condition, address, *load));
  }
}

} // namespace cruller::nvptx
