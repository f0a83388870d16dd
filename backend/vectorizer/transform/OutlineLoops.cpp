#include "vectorizer/transform/OutlineLoops.h"

#include "passes/Primitives.h"
#include "vectorizer/Markers.h"
#include "vectorizer/analysis/CostModel.h"
#include "vectorizer/transform/VectorizeWalks.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cruller::vectorizer {
namespace {

auto instructionsOf(const Loop& loop) {
  SmallVector<Instruction*> all;
  for (BasicBlock* block : loop.blocks()) append_range(all, make_pointer_range(*block));
  return all;
}

/// As in a binary search, whose loads a scalar core must wait for one by one.
bool chasesLoads(const Loop& loop, const Shapes& shapes) {
  SetVector<Value*> sources;
  for (Instruction* instruction : instructionsOf(loop))
    if (isa<LoadInst>(instruction)) sources.insert(getLoadStorePointerOperand(instruction));

  // First back from the addresses to the loop's phis, then on through the back edge.
  SetVector<Value*> carried;
  for (auto* found : {&sources, &carried}) {
    for (size_t i = 0; i < found->size(); ++i) {
      auto* instruction = dyn_cast<Instruction>((*found)[i]);
      if (!instruction || !loop.contains(instruction) || shapes.isUniform(instruction)) continue;
      if (found == &carried && isa<LoadInst>(instruction)) return true;
      bool isCarried = isa<PHINode>(instruction) && instruction->getParent() == loop.getHeader();
      for (Value* operand : instruction->operands())
        (isCarried ? &carried : found)->insert(operand);
    }
  }
  return false;
}

/// A gather is no faster than its scalar loads, and takes as long for lanes that have left.
bool mostlyGathers(const Loop& loop, const Shapes& shapes) {
  double gathers = 0, others = 0;
  for (Instruction* instruction : instructionsOf(loop)) {
    std::optional<AccessPattern> pattern;
    if (isa<LoadInst, StoreInst>(instruction)) pattern = patternOf(*instruction, shapes);
    auto* update = dyn_cast<AtomicRMWInst>(instruction);
    if (pattern == AccessPattern::Scattered ||
        (update && !shapes.isUniform(update->getPointerOperand())))
      gathers += costOf(AccessPattern::Scattered);
    else if (pattern == AccessPattern::Contiguous &&
             !loop.isLoopInvariant(getLoadStorePointerOperand(instruction)))
      others += 8; // One work-item after another would fetch each cache line many times.
    else if (!isa<GetElementPtrInst, CastInst, PHINode>(instruction) &&
             !shapes.isUniform(instruction))
      others += elementsOf(instruction->getType());
  }
  return gathers > 3 * others;
}

bool isBetterScalar(const Loop& loop, const Shapes& shapes) {
  if (!shapes.diverges(loop)) return false;
  // In lockstep, all but one of the lanes that aim at an address would have to try again.
  if (loop.isInnermost() && any_of(instructionsOf(loop), IsaPred<AtomicCmpXchgInst>)) return true;
  return mostlyGathers(loop, shapes) && !chasesLoads(loop, shapes);
}

/// Each work-item walks along a stretch of its own, which in lockstep takes transpositions.
bool walksApart(const Loop& loop, const Shapes& shapes) {
  if (!isWalk(loop)) return false;
  SmallVector<AccessPattern> patterns;
  for (Instruction* instruction : instructionsOf(loop))
    if (isa<LoadInst, StoreInst>(instruction)) patterns.push_back(patternOf(*instruction, shapes));
  erase(patterns, AccessPattern::Uniform);
  return all_equal(patterns) && is_contained(patterns, AccessPattern::Scattered);
}

/// The function takes what the loop reads, and returns the number of its exit and that exit's phis.
class Outliner {
public:
  explicit Outliner(const Loop& loop) : loop(loop), builder(loop.getHeader()->getContext()) {
    loop.getUniqueExitBlocks(exits);
    auto noteInput = [&](Value* value) {
      if (isa<Instruction, Argument>(value) && loop.isLoopInvariant(value)) inputs.insert(value);
    };
    for (Instruction* instruction : instructionsOf(loop))
      for_each(instruction->operand_values(), noteInput);
    for (BasicBlock* exit : exits)
      for (PHINode& phi : exit->phis()) {
        outputs.push_back(&phi);
        for_each(phi.operand_values(), noteInput);
      }
  }

  bool isPossible() const {
    return !exits.empty() &&
           none_of(outputs, [](PHINode* phi) { return phi->getType()->isVectorTy(); }) &&
           none_of(instructionsOf(loop),
                   [](Instruction* i) { return markerOf(i) || passes::primitiveOf(i); });
  }

  void replaceLoopWith(Function& callee) {
    Instruction* entrance = loop.getLoopPreheader()->getTerminator();
    builder.SetInsertPoint(entrance);
    builder.SetCurrentDebugLocation(loop.getStartLoc());
    Value* result = builder.CreateCall(&callee, inputs.getArrayRef());
    for (auto [i, phi] : enumerate(outputs)) {
      phi->replaceAllUsesWith(builder.CreateExtractValue(result, i + 1));
      phi->eraseFromParent();
    }
    SwitchInst* choice = builder.CreateSwitch(builder.CreateExtractValue(result, 0), exits.front());
    for (size_t i = 1; i < exits.size(); ++i) choice->addCase(builder.getInt32(i), exits[i]);
    entrance->eraseFromParent();
  }

  Function& copyLoop() {
    auto typeOf = [](Value* value) { return value->getType(); };
    SmallVector<Type*> fields{builder.getInt32Ty()};
    append_range(fields, map_range(outputs, typeOf));
    auto* result = StructType::get(builder.getContext(), fields);
    Function* callee =
        Function::Create(FunctionType::get(result, to_vector(map_range(inputs, typeOf)), false),
                         Function::InternalLinkage, "scalar.loop", loop.getHeader()->getModule());
    callee->addFnAttr(scalarLoopAttribute);
    callee->setDoesNotThrow();
    if (none_of(instructionsOf(loop), [](Instruction* i) { return i->mayWriteToMemory(); }))
      callee->setOnlyReadsMemory();

    ValueToValueMapTy copies;
    for (auto [input, argument] : zip(inputs, callee->args())) copies[input] = &argument;
    builder.SetInsertPoint(BasicBlock::Create(builder.getContext(), "", callee));
    copies[loop.getLoopPreheader()] = builder.GetInsertBlock();
    builder.CreateBr(loop.getHeader());
    for (BasicBlock* block : loop.blocks())
      copies[block] = CloneBasicBlock(block, copies, "", callee);

    for (auto [number, exit] : enumerate(exits)) {
      builder.SetInsertPoint(BasicBlock::Create(builder.getContext(), exit->getName(), callee));
      copies[exit] = builder.GetInsertBlock();
      SmallVector<Value*> values{builder.getInt32(number)};
      for (PHINode* phi : outputs)
        values.push_back(phi->getParent() == exit
                             ? static_cast<Value*>(builder.Insert(phi->clone()))
                             : Constant::getNullValue(phi->getType()));
      builder.CreateAggregateRet(values.data(), values.size());
    }
    for (Instruction& instruction : instructions(callee)) {
      RemapInstruction(&instruction, copies, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
      instruction.setDebugLoc({});
      instruction.setMetadata(LLVMContext::MD_loop, nullptr);
    }
    return *callee;
  }

private:
  const Loop& loop;
  IRBuilder<> builder;
  SmallVector<BasicBlock*> exits;
  SetVector<Value*> inputs;
  SmallVector<PHINode*> outputs;
};

} // namespace

bool outlineScalarLoops(Function& function, passes::Optimizer& optimizer, Orientation orientation) {
  BlockOrder order(function);
  if (order.loops().empty()) return false;
  Shapes shapes(order, Axis::lanes(orientation.lanes));
  // All are judged before any is changed, since the shapes know nothing of new instructions.
  SmallVector<std::pair<const Loop*, bool>> candidates;
  for (const Loop* loop : order.loops().getLoopsInPreorder()) {
    if (!candidates.empty() && candidates.back().first->contains(loop)) continue;
    if (bool isSure = isBetterScalar(*loop, shapes);
        (isSure || walksApart(*loop, shapes)) && Outliner(*loop).isPossible())
      candidates.emplace_back(loop, isSure);
  }

  bool changed = false;
  for (auto [loop, isSure] : candidates) {
    Outliner outliner(*loop);
    Function& callee = outliner.copyLoop();
    if (vectorizeWalks(callee, optimizer) || isSure) {
      optimizer.run(callee, "loop(indvars)");
      outliner.replaceLoopWith(callee);
      changed = true;
    } else {
      callee.eraseFromParent();
    }
  }
  return changed;
}

const Instruction* findDominantScalarLoop(Function& function, Orientation orientation) {
  // In instructions: with fewer, taking the lanes apart for the loop costs what vectors would save.
  constexpr double littleWork = 32;
  // One is the loop's own guard. Another may let whole vectors skip it.
  constexpr double divergentBranch = 16;
  BlockOrder order(function);
  Shapes shapes(order, Axis::lanes(orientation.lanes));
  const Instruction* loop = nullptr;
  double otherWork = 0;
  for (const BasicBlock* block : order.blocks())
    for (const Instruction& instruction : *block)
      if (auto* call = dyn_cast<CallInst>(&instruction);
          call && call->hasFnAttr(scalarLoopAttribute))
        loop = call;
      else if (instruction.isTerminator() && shapes.diverges(block))
        otherWork += divergentBranch * order.weightOf(block);
      else if (shapes.of(&instruction).isVarying() && !isa<PHINode, CastInst>(instruction))
        otherWork += order.weightOf(block);
  return otherWork <= littleWork ? loop : nullptr;
}

} // namespace cruller::vectorizer
