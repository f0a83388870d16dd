#include "targets/cpu/fast/GroupFunction.h"

#include "cruller/Launch.h"
#include "passes/Fields.h"
#include "passes/ReplacePrimitives.h"
#include "vectorizer/transform/OutlineLoops.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include <map>

using namespace llvm;
using cruller::passes::Primitive;

namespace cruller::cpu {
namespace {

using Triple3 = std::array<Value*, 3>;

/// Up to this many work-items run in a scalar version, if there is one.
constexpr uint64_t fewItems = 3;

class GroupBuilder {
public:
  GroupBuilder(KernelPlan& plan, Function& function)
      : plan(plan), function(function), context(function.getContext()),
        b(BasicBlock::Create(context, "entry", &function)), launch(function.getArg(0)) {}

  void build() {
    readLaunch();
    readArguments();
    createSharedValues();
    forEachGroup([&] { runRegions(); });
    b.CreateRetVoid();
    inlineRegions();
    lowerPrimitives();
    for (Instruction& instruction : make_early_inc_range(instructions(function)))
      lowerIfLocalAtomic(instruction);
  }

private:
  Value* load(Type* type, Value* base, uint64_t offset) {
    LoadInst* load = b.CreateAlignedLoad(type, b.CreatePtrAdd(base, b.getInt64(offset)), Align(1));
    load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(context, {}));
    return load;
  }

  /// Each primitive is a variable, which is set before the regions that read it.
  AllocaInst* variableFor(Primitive primitive, unsigned dimension) {
    AllocaInst*& variable = primitives[{primitive, dimension}];
    if (!variable)
      variable = newVariable(declare(*function.getParent(), primitive).getReturnType());
    return variable;
  }

  void set(Primitive primitive, unsigned dimension, Value* value) {
    b.CreateStore(value, variableFor(primitive, dimension));
  }

  AllocaInst* newVariable(Type* type) {
    return new AllocaInst(type, 0, "", function.getEntryBlock().begin());
  }
  BasicBlock* newBlock(const Twine& name) { return BasicBlock::Create(context, name, &function); }
  Value* add(Value* a, Value* c) { return b.CreateAdd(a, c, "", true, true); }
  Value* least(Value* a, Value* c) { return b.CreateBinaryIntrinsic(Intrinsic::umin, a, c); }

  void readLaunch() {
    for (unsigned d : seq(3u)) {
      auto field = [&](size_t offset) { return load(b.getInt64Ty(), launch, offset + 8 * d); };
      set(Primitive::GlobalOffset, d, globalOffset[d] = field(offsetof(abi::Launch, globalOffset)));
      set(Primitive::GlobalSize, d, globalSize[d] = field(offsetof(abi::Launch, globalSize)));
      set(Primitive::GroupCount, d, groupCount[d] = field(offsetof(abi::Launch, groupCount)));
      enqueuedSize[d] = plan.localSize ? b.getInt64((*plan.localSize)[d])
                                       : field(offsetof(abi::Launch, localSize));
      set(Primitive::EnqueuedLocalSize, d, enqueuedSize[d]);
    }
    set(Primitive::WorkDim, 0, load(b.getInt32Ty(), launch, offsetof(abi::Launch, workDim)));
    set(Primitive::PrintfBuffer, 0,
        load(b.getPtrTy(passes::Global), launch, offsetof(abi::Launch, printfBuffer)));
    set(Primitive::Enqueuer, 0,
        load(b.getPtrTy(passes::Global), launch, offsetof(abi::Launch, enqueuer)));
    set(Primitive::LocalMemory, 0, function.getArg(1));
    set(Primitive::MaxSubGroupSize, 0, b.getInt32(plan.kernel.subGroupSize));
    largestOtherObject = load(b.getInt64Ty(), launch, offsetof(abi::Launch, largestOtherObject));
    showsOverlaps =
        b.CreateIsNull(load(b.getInt32Ty(), launch, offsetof(abi::Launch, hidesOverlaps)));
  }

  void readArguments() {
    FunctionType* type = plan.code.front().model().getFunctionType();
    Value* block = load(b.getPtrTy(), launch, offsetof(abi::Launch, arguments));
    for (auto [i, info] : enumerate(plan.kernel.arguments)) {
      if (plan.isIndirect[i])
        arguments.push_back(b.CreatePtrAdd(block, b.getInt64(info.offset)));
      else if (info.kind == binary::ArgumentKind::Local)
        arguments.push_back(
            b.CreatePtrAdd(function.getArg(1), load(b.getInt64Ty(), block, info.offset)));
      else
        arguments.push_back(load(type->getParamType(i), block, info.offset));

      sizes.push_back(info.isMemory() ? load(b.getInt64Ty(), block,
                                             info.offset + offsetof(abi::MemoryArgument, size))
                                      : b.getInt64(0));
    }
  }

  void createSharedValues() {
    for (SharedValue value : plan.storage.shared)
      for (GlobalVariable* variable : {value.before, value.after})
        shared[variable] = newVariable(variable->getValueType());
  }

  /// Runs the body at least once.
  void repeat(const Twine& name, Value* from, Value* to, Value* step,
              function_ref<void(Value*)> body) {
    if (from == b.getInt64(0) && to == step) return body(from);
    BasicBlock *before = b.GetInsertBlock(), *loop = newBlock(name);
    b.CreateBr(loop);
    b.SetInsertPoint(loop);
    PHINode* index = b.CreatePHI(b.getInt64Ty(), 2, name);
    body(index);
    Value* next = add(index, step);
    index->addIncoming(from, before);
    index->addIncoming(next, b.GetInsertBlock());
    BasicBlock* after = newBlock(name + ".done");
    b.CreateCondBr(step == b.getInt64(1) ? b.CreateICmpNE(next, to) : b.CreateICmpULT(next, to),
                   loop, after);
    b.SetInsertPoint(after);
  }

  /// Divides once, and then counts the groups' ids up like an odometer.
  void forEachGroup(function_ref<void()> body) {
    Value* rest = function.getArg(3);
    for (unsigned d : seq(3u)) {
      set(Primitive::GroupId, d, d == 2 ? rest : b.CreateURem(rest, groupCount[d]));
      if (d < 2) rest = b.CreateUDiv(rest, groupCount[d]);
    }

    BasicBlock *some = newBlock("groups"), *done = newBlock("exit");
    b.CreateCondBr(b.CreateIsNotNull(function.getArg(4)), some, done);
    b.SetInsertPoint(some);
    repeat("group", b.getInt64(0), function.getArg(4), b.getInt64(1), [&](Value*) {
      Triple3 id;
      for (unsigned d : seq(3u)) {
        id[d] = b.CreateLoad(b.getInt64Ty(), variableFor(Primitive::GroupId, d));
        Value* start = b.CreateMul(id[d], enqueuedSize[d]);
        groupStart[d] = b.CreateAdd(start, globalOffset[d]);
        localSize[d] = plan.localSize ? enqueuedSize[d]
                                      : least(enqueuedSize[d], b.CreateSub(globalSize[d], start));
        set(Primitive::LocalSize, d, localSize[d]);
      }
      body();
      Value* carry = b.getTrue();
      for (unsigned d : seq(3u)) {
        Value* next = add(id[d], b.CreateZExt(carry, b.getInt64Ty()));
        carry = b.CreateICmpEQ(next, groupCount[d]);
        set(Primitive::GroupId, d, b.CreateSelect(carry, b.getInt64(0), next));
      }
    });
    b.CreateBr(done);
    b.SetInsertPoint(done);
  }

  void runRegions() {
    auto starts = map_to_vector(plan.code, [&](auto&) { return newBlock("region"); });
    BasicBlock* finished = newBlock("group.finished");
    b.CreateBr(starts.front());
    for (auto [region, code, start] : zip(plan.regions.list, plan.code, starts)) {
      b.SetInsertPoint(start);
      if (!region.successors.empty()) b.CreateStore(b.getInt32(0), shared[plan.regions.next.after]);
      runRegion(region, code);
      for (SharedValue value : plan.storage.shared)
        b.CreateStore(b.CreateLoad(value.after->getValueType(), shared[value.after]),
                      shared[value.before]);

      ArrayRef<unsigned> tested = region.successors;
      BasicBlock* otherwise =
          region.mayFinish || tested.empty() ? finished : starts[tested.consume_back()];
      if (tested.empty()) {
        b.CreateBr(otherwise);
        continue;
      }
      SwitchInst* choice =
          b.CreateSwitch(b.CreateLoad(b.getInt32Ty(), shared[plan.regions.next.after]), otherwise);
      for (unsigned successor : tested) choice->addCase(b.getInt32(successor), starts[successor]);
    }
    b.SetInsertPoint(finished);
  }

  Value* buffersFit(const vectorizer::Widened& code) {
    Value* fit = b.getTrue();
    for (auto [argument, size] : enumerate(sizes))
      if (std::optional<uint64_t> limit = code.bufferLimits.of(argument))
        fit = b.CreateAnd(b.CreateICmpULT(size, b.getInt64(*limit)), fit);
    if (std::optional<uint64_t> limit = code.bufferLimits.of(vectorizer::BufferLimits::anyObject))
      fit = b.CreateAnd(b.CreateICmpULT(largestOtherObject, b.getInt64(*limit)), fit);
    return fit;
  }

  Value* areDisjoint(unsigned first, unsigned second) {
    auto endsBefore = [&](unsigned i, unsigned j) {
      return b.CreateICmpULE(b.CreatePtrAdd(arguments[i], sizes[i]), arguments[j]);
    };
    Value* below = endsBefore(first, second);
    return b.CreateOr(below, endsBefore(second, first));
  }

  void runRegion(const Region& region, const RegionCode& code) {
    if (code.waiting || code.isForFirstSubGroup) {
      if (region.activeItems) region.activeItems->eraseFromParent();
      return code.waiting ? runInTurns(code) : runByLinearId(code);
    }
    if (!code.linear) return forEachTile(region, code);

    Value* size = b.getInt64(plan.storage.subGroupSize);
    Value* isOneRow = b.CreateICmpEQ(b.CreateMul(localSize[1], localSize[2]), b.getInt64(1));
    Value* liesInRows = b.CreateOr(b.CreateIsNull(b.CreateURem(localSize[0], size)), isOneRow);
    BasicBlock *rows = newBlock("rows"), *linear = newBlock("linear"),
               *done = newBlock("region.done");
    b.CreateCondBr(b.CreateAnd(liesInRows, buffersFit(*code.general)), rows, linear,
                   MDBuilder(context).createBranchWeights(16, 1));
    b.SetInsertPoint(rows);
    forEachTile(region, code);
    b.CreateBr(done);
    b.SetInsertPoint(linear);
    runByLinearId(code);
    b.CreateBr(done);
    b.SetInsertPoint(done);
  }

  void runByLinearId(const RegionCode& code) {
    Value* size = b.getInt64(plan.storage.subGroupSize);
    Value* count = b.CreateMul(localSize[0], b.CreateMul(localSize[1], localSize[2]));
    repeat("id", b.getInt64(0), code.isForFirstSubGroup ? size : count,
           code.linear ? size : b.getInt64(1), [&](Value* id) {
             set(Primitive::SubGroupId, 0, b.CreateUDiv(id, size));
             set(Primitive::SubGroupLocalId, 0, b.CreateURem(id, size));
             if (code.linear)
               call(*code.linear->function, least(size, b.CreateSub(count, id)));
             else
               call(*code.scalar, nullptr);
           });
  }

  /// Goes round the group for as long as any of it waits.
  void runInTurns(const RegionCode& code) {
    AllocaInst *waited = shared[code.waiting->before], *waits = shared[code.waiting->after];
    BasicBlock *round = newBlock("round"), *done = newBlock("rounds.done");
    b.CreateStore(b.getFalse(), waited);
    b.CreateBr(round);
    b.SetInsertPoint(round);
    b.CreateStore(b.getFalse(), waits);
    runByLinearId(code);
    b.CreateStore(b.getTrue(), waited);
    b.CreateCondBr(b.CreateLoad(b.getInt1Ty(), waits), round, done);
    b.SetInsertPoint(done);
  }

  void forEachTile(const Region& region, const RegionCode& code) {
    vectorizer::Orientation along = plan.orientation();
    Value *zero = b.getInt64(0), *one = b.getInt64(1);
    Value *width = localSize[along.lanes], *height = localSize[along.rows],
          *depth = localSize[along.remaining()];
    if (region.activeItems) {
      Value* active = least(width, call(*region.activeItems, nullptr));
      width = code.linear ? least(width, plan.storage.slotsFor(b, active)) : active;
    }
    if (plan.isOneDimensional) height = b.CreateMul(height, std::exchange(depth, one));

    Value* mayAssume = code.interior ? buffersFit(*code.interior) : b.getFalse();
    for (auto [first, second] : code.assumedDisjoint)
      mayAssume = b.CreateAnd(mayAssume, areDisjoint(first, second));
    if (!code.assumedDisjoint.empty()) mayAssume = b.CreateAnd(mayAssume, showsOverlaps);

    unsigned rows = code.tile().rows;
    repeat("z", zero, depth, one, [&](Value* z) {
      moveTo(along.remaining(), z);
      repeat("y", zero, height, b.getInt64(rows), [&](Value* top) {
        if (!code.interior) return runAnyItems(code, zero, width, top, top);
        Value* bottom = add(top, b.getInt64(rows));
        Value* isWhole =
            rows == 1 ? mayAssume : b.CreateAnd(mayAssume, b.CreateICmpULE(bottom, height));
        runRowOfTiles(code, width, b.CreateSelect(isWhole, width, zero), top,
                      least(bottom, height));
      });
    });
  }

  /// The interior has a loop of its own, whose registers the border's code does not compete for.
  void runRowOfTiles(const RegionCode& code, Value* width, Value* interiorWidth, Value* top,
                     Value* bottom) {
    Value* tileWidth = b.getInt64(code.tile().width());
    AllocaInst* position = newVariable(b.getInt64Ty());
    b.CreateStore(b.getInt64(0), position);
    BasicBlock *resume = newBlock("resume"), *interior = newBlock("interior"),
               *advance = newBlock("advance");
    BasicBlock *stop = newBlock("stop"), *border = newBlock("border"), *done = newBlock("row.done");
    MDNode* likely = MDBuilder(context).createBranchWeights(16, 1);
    b.CreateBr(resume);

    b.SetInsertPoint(resume);
    Value* start = b.CreateLoad(b.getInt64Ty(), position);
    b.CreateCondBr(b.CreateICmpULE(add(start, tileWidth), interiorWidth), interior, border, likely);

    b.SetInsertPoint(interior);
    Value* x = b.CreateLoad(b.getInt64Ty(), position);
    moveTo(plan.orientation().lanes, x);
    moveTo(plan.orientation().rows, top);
    b.CreateCondBr(call(*code.interior->function, tileWidth), advance, border, likely);

    b.SetInsertPoint(advance);
    Value* next = add(x, tileWidth);
    b.CreateStore(next, position);
    b.CreateCondBr(b.CreateICmpULE(add(next, tileWidth), interiorWidth), interior, stop);

    b.SetInsertPoint(stop);
    b.CreateCondBr(b.CreateICmpEQ(next, width), done, border, likely);

    b.SetInsertPoint(border);
    Value* left = b.CreateLoad(b.getInt64Ty(), position);
    Value* right = least(add(left, tileWidth), width);
    runAnyItems(code, left, right, top, code.tile().rows == 1 ? top : bottom);
    b.CreateStore(right, position);
    b.CreateCondBr(b.CreateICmpEQ(right, width), done, resume);
    b.SetInsertPoint(done);
  }

  /// One row, if `bottom` is `top`.
  void runAnyItems(const RegionCode& code, Value* left, Value* right, Value* top, Value* bottom) {
    auto runWith = [&](Function& version, Value* step) {
      auto runRow = [&](Value* y) {
        moveTo(plan.orientation().rows, y);
        repeat("any.x", left, right, step, [&](Value* x) {
          moveTo(plan.orientation().lanes, x);
          call(version, &version == code.scalar ? nullptr : least(step, b.CreateSub(right, x)));
        });
      };
      if (top == bottom)
        runRow(top);
      else
        repeat("any.y", top, bottom, b.getInt64(1), runRow);
    };
    Value* one = b.getInt64(1);
    if (!code.general) return runWith(*code.scalar, one);

    // Where an index could wrap inside a buffer, work-items go one at a time.
    Value *fit = code.linear ? b.getTrue() : buffersFit(*code.general),
          *width = b.getInt64(code.general->tile.width());
    if (!code.scalar) return runWith(*code.general->function, b.CreateSelect(fit, width, one));

    BasicBlock *many = newBlock("many"), *few = newBlock("few"), *done = newBlock("any.done");
    b.CreateCondBr(
        b.CreateAnd(fit, b.CreateICmpUGT(b.CreateSub(right, left), b.getInt64(fewItems))), many,
        few);
    for (auto [block, version, step] :
         {std::tuple(many, code.general->function, width), {few, code.scalar, one}}) {
      b.SetInsertPoint(block);
      runWith(*version, step);
      b.CreateBr(done);
    }
    b.SetInsertPoint(done);
  }

  void moveTo(unsigned dimension, Value* localId) {
    set(Primitive::LocalId, dimension, localId);
    set(Primitive::GlobalId, dimension, b.CreateAdd(groupStart[dimension], localId));
  }

  Value* call(Function& region, Value* count) {
    SmallVector<Value*> operands = arguments;
    if (count) operands.push_back(b.CreateTrunc(count, b.getInt32Ty()));
    return calls.emplace_back(b.CreateCall(&region, operands));
  }

  void inlineRegions() {
    while (!calls.empty()) {
      Function* region = calls.back()->getCalledFunction();
      InlineFunctionInfo info;
      InlineFunction(*calls.pop_back_val(), info, false, nullptr, false);
      if (region->use_empty()) region->eraseFromParent();
      for (CallBase* inner : info.InlinedCallSites)
        if (inner->hasFnAttr(vectorizer::scalarLoopAttribute))
          calls.push_back(cast<CallInst>(inner));
    }
    // Loops whose calls were dropped would still name the variables that are about to go.
    for (Function& loop : make_early_inc_range(*function.getParent()))
      if (loop.hasFnAttribute(vectorizer::scalarLoopAttribute)) loop.eraseFromParent();
    for (auto [placeholder, variable] : shared) {
      placeholder->removeDeadConstantUsers();
      convertUsersOfConstantsToInstructions(placeholder);
      placeholder->replaceAllUsesWith(variable);
      placeholder->eraseFromParent();
    }
  }

  void lowerPrimitives() {
    passes::replacePrimitives(function, [&](Instruction& use, Primitive primitive) -> Value* {
      b.SetInsertPoint(&use);
      const unsigned dimension = cast<CallInst>(use).arg_empty() ? 0 : passes::dimensionOf(&use);
      return b.CreateLoad(use.getType(), variableFor(primitive, dimension));
    });
  }

  /// One thread runs the whole group, so its local memory needs no lock.
  static void lowerIfLocalAtomic(Instruction& instruction) {
    if (auto* update = dyn_cast<AtomicRMWInst>(&instruction);
        update && update->getPointerAddressSpace() == passes::Local)
      lowerAtomicRMWInst(update);
    else if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction);
             exchange && exchange->getPointerAddressSpace() == passes::Local)
      lowerAtomicCmpXchgInst(exchange);
  }

  KernelPlan& plan;
  Function& function;
  LLVMContext& context;
  IRBuilder<> b;
  Value *launch, *largestOtherObject, *showsOverlaps;
  Triple3 globalOffset, globalSize, groupCount, enqueuedSize, groupStart, localSize;
  SmallVector<Value*> arguments, sizes;
  std::map<std::pair<Primitive, unsigned>, AllocaInst*> primitives;
  MapVector<GlobalVariable*, AllocaInst*> shared;
  SmallVector<CallInst*> calls;
};

} // namespace

Function& buildGroupFunction(KernelPlan& plan, const Twine& name) {
  Function& model = plan.code.front().model();
  IRBuilder<> types(model.getContext());
  auto* type = FunctionType::get(types.getVoidTy(),
                                 {types.getPtrTy(), types.getPtrTy(passes::Local), types.getPtrTy(),
                                  types.getInt64Ty(), types.getInt64Ty()},
                                 false);
  Function* function = Function::Create(type, Function::ExternalLinkage, name, model.getParent());
  for (Attribute attribute : model.getAttributes().getFnAttrs())
    if (attribute.isStringAttribute()) function->addFnAttr(attribute);
  function->setDoesNotThrow();
  function->setUWTableKind(UWTableKind::Async);
  for (auto [argument, argumentName] :
       zip(function->args(), std::array{"launch", "local", "scratch", "first", "count"}))
    argument.setName(argumentName);
  GroupBuilder(plan, *function).build();
  return *function;
}

Value* launchVolume(IRBuilder<>& builder, size_t offset) {
  Value* launch = builder.GetInsertBlock()->getParent()->getArg(0);
  Value* volume = builder.getInt64(1);
  for (unsigned d : seq(3u))
    volume = builder.CreateMul(
        volume, passes::loadField(builder, builder.getInt64Ty(), launch, offset + 8 * d));
  return volume;
}

} // namespace cruller::cpu
