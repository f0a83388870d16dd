#include "builtins/LowerAtomics.h"

#include "builtins/ReplaceCalls.h"
#include "builtins/Signature.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace cruller::builtins {
namespace {

/// The values of memory_order and memory_scope.
enum Order : unsigned { Relaxed = 0, Acquire = 2, Release = 3, AcquireRelease = 4 };
enum Scope : unsigned { WorkItem = 0, WorkGroup = 1, SubGroup = 4 };

enum class Kind { Init, Load, Store, Update, CompareExchange, TestAndSet, Clear, Fence };

struct Operation {
  /// Without "atomic_" and "_explicit".
  StringLiteral name;
  Kind kind;
  /// The parameters before the order.
  unsigned operands;
  AtomicRMWInst::BinOp update = AtomicRMWInst::BAD_BINOP;
};

constexpr Operation operations[] = {
    {"init", Kind::Init, 2},
    {"load", Kind::Load, 1},
    {"store", Kind::Store, 2},
    {"exchange", Kind::Update, 2, AtomicRMWInst::Xchg},
    {"fetch_add", Kind::Update, 2, AtomicRMWInst::Add},
    {"fetch_sub", Kind::Update, 2, AtomicRMWInst::Sub},
    {"fetch_and", Kind::Update, 2, AtomicRMWInst::And},
    {"fetch_or", Kind::Update, 2, AtomicRMWInst::Or},
    {"fetch_xor", Kind::Update, 2, AtomicRMWInst::Xor},
    {"fetch_min", Kind::Update, 2, AtomicRMWInst::Min},
    {"fetch_max", Kind::Update, 2, AtomicRMWInst::Max},
    {"compare_exchange_strong", Kind::CompareExchange, 3},
    {"compare_exchange_weak", Kind::CompareExchange, 3},
    {"flag_test_and_set", Kind::TestAndSet, 1},
    {"flag_clear", Kind::Clear, 1},
    {"work_item_fence", Kind::Fence, 1},
};

/// The mangled name's letter for the type that the first parameter points to an atomic of, or 0.
char atomicTypeOf(const Function& function) {
  StringRef rest = function.getName().split("U7_Atomic").second;
  return rest.empty() ? 0 : rest.front();
}

const Operation* operationOf(const Function& function) {
  StringRef name = nameOf(function.getName());
  if (!function.isDeclaration() || !name.consume_front("atomic_")) return nullptr;
  name.consume_back("_explicit");
  const Operation* found = find_if(operations, [&](auto& each) { return each.name == name; });
  if (found == std::end(operations) || function.arg_size() < found->operands) return nullptr;
  const bool computes = found->kind == Kind::Update && found->update != AtomicRMWInst::Xchg;
  return found->kind == Kind::Fence ||
                 StringRef(computes ? "ijlm" : "ijlmfd").contains(atomicTypeOf(function))
             ? found
             : nullptr;
}

class AtomicCall {
public:
  AtomicCall(CallInst& call, const Operation& operation)
      : call_(call), operation_(operation), builder_(&call), address_(call.getArgOperand(0)) {}

  Value* lower() {
    switch (operation_.kind) {
    case Kind::Init: return builder_.CreateStore(call_.getArgOperand(1), address_);
    case Kind::Load: return load();
    case Kind::Store: return store(bitsOf(call_.getArgOperand(1)));
    case Kind::Clear: return store(builder_.getInt32(0));
    case Kind::Update:
      return builder_.CreateBitCast(update(updateForType(), bitsOf(call_.getArgOperand(1))),
                                    call_.getType());
    case Kind::TestAndSet:
      return builder_.CreateIsNotNull(update(AtomicRMWInst::Xchg, builder_.getInt32(1)));
    case Kind::CompareExchange: return compareExchange();
    case Kind::Fence:
      return order() == AtomicOrdering::Monotonic ? nullptr
                                                  : builder_.CreateFence(order(), scope());
    }
    llvm_unreachable("an unknown kind of atomic function");
  }

private:
  /// Counted from the first parameter after the operands. UINT_MAX if absent or not a constant.
  unsigned option(unsigned index) const {
    index += operation_.operands;
    auto* constant =
        index < call_.arg_size() ? dyn_cast<ConstantInt>(call_.getArgOperand(index)) : nullptr;
    return constant ? constant->getLimitedValue(UINT_MAX) : UINT_MAX;
  }

  AtomicOrdering order(unsigned index = 0) const {
    switch (option(index)) {
    case Relaxed: return AtomicOrdering::Monotonic;
    case Acquire: return AtomicOrdering::Acquire;
    case Release: return AtomicOrdering::Release;
    case AcquireRelease: return AtomicOrdering::AcquireRelease;
    default: return AtomicOrdering::SequentiallyConsistent;
    }
  }

  /// For a read or a write alone. An order that it cannot have becomes the strongest.
  AtomicOrdering orderUpTo(AtomicOrdering own, unsigned index = 0) const {
    return is_contained({AtomicOrdering::Monotonic, own}, order(index))
               ? order(index)
               : AtomicOrdering::SequentiallyConsistent;
  }

  SyncScope::ID scope() const {
    const unsigned named = option(operation_.kind == Kind::CompareExchange ? 2 : 1);
    return is_contained({WorkItem, WorkGroup, SubGroup}, named)
               ? call_.getContext().getOrInsertSyncScopeID("workgroup")
               : SyncScope::ID{SyncScope::System};
  }

  Type* integerLike(Type* type) { return builder_.getIntNTy(type->getScalarSizeInBits()); }
  Value* bitsOf(Value* value) {
    return builder_.CreateBitCast(value, integerLike(value->getType()));
  }

  Value* load() {
    LoadInst* load = builder_.CreateLoad(integerLike(call_.getType()), address_);
    load->setAtomic(orderUpTo(AtomicOrdering::Acquire), scope());
    return builder_.CreateBitCast(load, call_.getType());
  }

  Value* store(Value* bits) {
    StoreInst* store = builder_.CreateStore(bits, address_);
    store->setAtomic(orderUpTo(AtomicOrdering::Release), scope());
    return store;
  }

  AtomicRMWInst::BinOp updateForType() const {
    const bool isUnsigned = StringRef("jm").contains(atomicTypeOf(*call_.getCalledFunction()));
    if (isUnsigned && operation_.update == AtomicRMWInst::Min) return AtomicRMWInst::UMin;
    if (isUnsigned && operation_.update == AtomicRMWInst::Max) return AtomicRMWInst::UMax;
    return operation_.update;
  }

  Value* update(AtomicRMWInst::BinOp how, Value* bits) {
    return builder_.CreateAtomicRMW(how, address_, bits, MaybeAlign(), order(), scope());
  }

  /// After a success another work-item may already own the expected value's memory, so that is
  /// written only after a failure.
  Value* compareExchange() {
    Value *place = call_.getArgOperand(1), *desired = bitsOf(call_.getArgOperand(2));
    Value* both = builder_.CreateAtomicCmpXchg(
        address_, builder_.CreateLoad(desired->getType(), place), desired, MaybeAlign(), order(),
        orderUpTo(AtomicOrdering::Acquire, 1), scope());
    Value* seen = builder_.CreateExtractValue(both, 0);
    Value* stored = builder_.CreateExtractValue(both, 1);
    builder_.SetInsertPoint(SplitBlockAndInsertIfElse(stored, call_.getIterator(), false));
    builder_.CreateStore(seen, place);
    return stored;
  }

  CallInst& call_;
  const Operation& operation_;
  IRBuilder<> builder_;
  Value* address_;
};

} // namespace

void lowerAtomics(Module& module) {
  for (Function& function : module)
    if (const Operation* operation = operationOf(function))
      replaceCalls(function, [&](CallInst& call) { return AtomicCall(call, *operation).lower(); });
}

} // namespace cruller::builtins
