#include "checker/Instrument.h"

#include "checker/Accesses.h"
#include "checker/Images.h"
#include "checker/Meetings.h"
#include "passes/Primitives.h"
#include "passes/Spaces.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/InstVisitor.h>

using namespace llvm;

namespace cruller::checker {
namespace {

using checked::Sink;

/// CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE
constexpr unsigned bothFences = 3;

static_assert(unsigned(checked::Space::Private) == passes::Private &&
                  unsigned(checked::Space::Global) == passes::Global &&
                  unsigned(checked::Space::Local) == passes::Local,
              "the spaceOf hook answers a query");

/// Hands each instruction to the part that checks it.
class Instrumenter : public InstVisitor<Instrumenter> {
public:
  Instrumenter(Function& entry, const Flattener& flattener, Tables& tables, const Roots& roots,
               unsigned driver)
      : flattener_(flattener), emitter_(entry, tables),
        provenance_(emitter_, privates_, roots, driver) {}

  void run() {
    std::vector<Instruction*> original;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&emitter_.entry))
      for (Instruction& instruction : *block) {
        if (!instruction.hasMetadata(LLVMContext::MD_nosanitize)) original.push_back(&instruction);
        if (auto* call = dyn_cast<CallInst>(&instruction);
            call && flattener_.markerOf(*call) == Marker::Declare)
          privates_.name(declared(*call), flattener_.variableOf(*call));
      }
    for (Instruction* instruction : original) {
      // An address that is out of bounds must still be that address.
      instruction->dropPoisonGeneratingAnnotations();
      builder_.SetInsertPoint(instruction);
      visit(*instruction);
    }
    privates_.finish();
    emitter_.finish();
  }

  void visitInstruction(Instruction& any) { emitter_.shadows.propagate(any); }
  void visitAllocaInst(AllocaInst& /*variable*/) {}
  void visitLoadInst(LoadInst& load) { accesses_.check(load); }
  void visitStoreInst(StoreInst& store) { accesses_.check(store); }
  void visitAtomicRMWInst(AtomicRMWInst& update) { accesses_.check(update); }
  void visitAtomicCmpXchgInst(AtomicCmpXchgInst& update) { accesses_.check(update); }
  void visitMemSetInst(MemSetInst& fill) { accesses_.check(fill); }
  void visitMemTransferInst(MemTransferInst& copy) { accesses_.check(copy); }
  void visitFenceInst(FenceInst& /*fence*/) { emitter_.hook("fence", {}); }

  void visitSwitchInst(SwitchInst& branch) { checkBranch(branch, branch.getCondition()); }

  void visitBranchInst(BranchInst& branch) {
    if (branch.isConditional()) checkBranch(branch, branch.getCondition());
  }

  void visitPtrToIntInst(PtrToIntInst& cast) {
    provenance_.remember(cast.getPointerOperand());
    visitInstruction(cast);
  }

  void visitExtractElementInst(ExtractElementInst& read) {
    if (Value* isBad = checkLane(read, 1))
      replaceIf(isBad, read.getOperandUse(1), zeroLike(read.getOperand(1)));
    visitInstruction(read);
  }

  void visitInsertElementInst(InsertElementInst& write) {
    if (Value* isBad = checkLane(write, 2)) {
      // The first element gets the value that it has.
      replaceIf(isBad, write.getOperandUse(1),
                builder_.CreateExtractElement(write.getOperand(0), uint64_t{0}));
      replaceIf(isBad, write.getOperandUse(2), zeroLike(write.getOperand(2)));
    }
    visitInstruction(write);
  }

  void visitBinaryOperator(BinaryOperator& operation) {
    visitInstruction(operation);
    if (!operation.isIntDivRem()) return;
    Value* divisor = operation.getOperand(1);
    if (auto* known = dyn_cast<ConstantInt>(divisor); known && !known->isZero()) return;
    Value* isZero = builder_.CreateAnd(builder_.CreateIsNull(divisor),
                                       builder_.CreateIsNull(emitter_.shadows.of(divisor).bits));
    if (isZero == zeroLike(isZero)) return;
    if (isZero->getType()->isVectorTy()) isZero = builder_.CreateOrReduce(isZero);
    emitter_.onlyIf(isZero, emitter_.hook("dividedByZero", emitter_.site(operation)));
  }

  void visitCallInst(CallInst& call) {
    if (std::optional<Marker> marker = flattener_.markerOf(call)) {
      lower(call, *marker);
      emitter_.remove(call);
    } else if (passes::primitiveOf(&call) == passes::Primitive::Barrier) {
      barrier(call, builder_.getInt32(bothFences));
      emitter_.remove(call);
    } else if (passes::isSpaceQuery(call)) {
      Value* pointer = call.getArgOperand(0);
      call.replaceAllUsesWith(
          emitter_.hook("spaceOf", {provenance_.objectOf(pointer), pointer}, call.getType()));
      emitter_.remove(call);
    } else if (passes::isMeeting(passes::primitiveOf(&call))) {
      meetings_.check(call);
    } else if (call.getCalledFunction() && call.getCalledFunction()->getName() == "__follow_pipe") {
      SmallVector<Value*> arguments{emitter_.site(call)};
      append_range(arguments, call.args());
      emitter_.hook("followPipe", arguments);
      emitter_.remove(call);
    } else {
      visitInstruction(call);
      checkImageAccess(emitter_, provenance_, call);
    }
  }

private:
  static AllocaInst& declared(CallInst& marker) {
    return *cast<AllocaInst>(marker.getArgOperand(0));
  }

  static Value* zeroLike(Value* value) { return Constant::getNullValue(value->getType()); }

  /// The operand keeps its shadow.
  void replaceIf(Value* condition, Use& operand, Value* other) {
    const Shadow shadow = emitter_.shadows.of(operand);
    operand = builder_.CreateSelect(condition, other, operand);
    emitter_.shadows.set(operand, shadow);
  }

  void checkBranch(Instruction& branch, Value* condition) {
    if (!isBranchOfBuiltin(branch)) emitter_.require(branch, condition, Sink::Branch);
  }

  /// Whether an index lies outside its vector. Null if it is sure not to.
  Value* checkLane(Instruction& access, unsigned operand) {
    const unsigned lanes = cast<FixedVectorType>(access.getOperand(0)->getType())->getNumElements();
    Value* index = builder_.CreateZExt(access.getOperand(operand), builder_.getInt64Ty());
    if (auto* known = dyn_cast<ConstantInt>(index); known && known->getZExtValue() < lanes)
      return nullptr;
    Value* count = builder_.getInt64(lanes);
    Value* isBad = builder_.CreateICmpUGE(index, count);
    emitter_.onlyIf(isBad, emitter_.hook("badLane", {emitter_.site(access), index, count}));
    return isBad;
  }

  void lower(CallInst& call, Marker marker) {
    switch (marker) {
    case Marker::Undefined: privates_.declare(call, flattener_.variableOf(call)); break;
    case Marker::Declare: privates_.declare(declared(call)); break;
    case Marker::Barrier: barrier(call, call.getArgOperand(0)); break;
    case Marker::BeginCopy:
      emitter_.require(call, call.getArgOperand(0), Sink::Address);
      call.replaceAllUsesWith(emitter_.hook(
          "beginAsyncCopy", {emitter_.site(call), call.getArgOperand(0), call.getArgOperand(1)},
          call.getType()));
      break;
    case Marker::EndCopy: emitter_.hook("endAsyncCopy", {}); break;
    case Marker::AwaitCopies:
      emitter_.hook("awaitAsyncCopies",
                    {emitter_.site(call), call.getArgOperand(0),
                     provenance_.objectOf(call.getArgOperand(1)), call.getArgOperand(1)});
      break;
    case Marker::Hidden: llvm_unreachable("a marker that flattening removes");
    }
  }

  void barrier(CallInst& call, Value* flags) {
    emitter_.tables.hasBarriers = true;
    emitter_.hook("barrier", {emitter_.site(call), flags});
  }

  const Flattener& flattener_;
  Emitter emitter_;
  IRBuilderBase& builder_ = emitter_.builder;
  PrivateVariables privates_{emitter_};
  Provenance provenance_;
  Meetings meetings_{emitter_};
  Accesses accesses_{emitter_, privates_, provenance_};
};

} // namespace

void instrument(Function& entry, const Flattener& flattener, Tables& tables, const Roots& roots,
                unsigned driver) {
  Instrumenter(entry, flattener, tables, roots, driver).run();
}

} // namespace cruller::checker
