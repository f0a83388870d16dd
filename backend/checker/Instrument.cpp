#include "checker/Instrument.h"

#include "checker/Shadows.h"
#include "passes/Primitives.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstVisitor.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <bit>

using namespace llvm;

namespace cruller::checker {

namespace checked = abi::checked;

Value* offsetBy(IRBuilderBase& builder, Value* pointer, uint64_t bytes) {
  return builder.CreatePtrAdd(pointer, builder.getInt64(bytes));
}

Value* loadField(IRBuilderBase& builder, Type* type, Value* record, size_t offset) {
  LoadInst* load = builder.CreateAlignedLoad(type, offsetBy(builder, record, offset), Align(1));
  load->setMetadata(LLVMContext::MD_nosanitize, MDNode::get(builder.getContext(), {}));
  return load;
}

Value* sharedObject(IRBuilderBase& builder, Value* item, unsigned index) {
  Value* objects = loadField(builder, builder.getPtrTy(), item, offsetof(checked::Item, objects));
  return loadField(builder, builder.getPtrTy(), objects, index * sizeof(checked::Object*));
}

namespace {

using checked::Sink;

/// CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE
constexpr unsigned bothFences = 3;

/// Sets the bytes that hold data. Padding stays clear, and so do unions, where it depends on the
/// member in use.
void markData(const DIType* type, MutableArrayRef<uint8_t> bytes, uint8_t origin) {
  type = underlying(type);
  if (!type) return;
  bytes = bytes.take_front(type->getSizeInBits() / 8);
  const auto* composite = dyn_cast<DICompositeType>(type);
  if (!composite || type->getTag() == dwarf::DW_TAG_enumeration_type) return fill(bytes, origin);

  if (type->getTag() == dwarf::DW_TAG_structure_type) {
    for (const DINode* element : composite->getElements())
      if (const auto* member = dyn_cast<DIDerivedType>(element))
        markData(member, bytes.drop_front(std::min(member->getOffsetInBits() / 8, bytes.size())),
                 origin);
  } else if (type->getTag() == dwarf::DW_TAG_array_type) {
    const DIType* element = underlying(composite->getBaseType());
    const uint64_t step = element->getSizeInBits() / 8;
    if (composite->isVector()) {
      auto count = cast<DISubrange>(composite->getElements()[0])->getCount();
      bytes = bytes.take_front(step * cast<ConstantInt*>(count)->getZExtValue());
    }
    for (uint64_t at = 0; step != 0 && at < bytes.size(); at += step)
      markData(element, bytes.drop_front(at), origin);
  }
}

/// Clang assigns to some elements of a vector by loading all, and storing all again.
StoreInst* partialStoreAfter(LoadInst& load) {
  for (Value* value = &load; value->hasOneUse();) {
    User* user = value->user_back();
    if (auto* store = dyn_cast<StoreInst>(user))
      return value != &load && store->getPointerOperand() == load.getPointerOperand() ? store
                                                                                      : nullptr;
    if (!isa<InsertElementInst, ShuffleVectorInst>(user)) break;
    value = user;
  }
  return nullptr;
}

class Instrumenter : public InstVisitor<Instrumenter> {
public:
  Instrumenter(Function& entry, const Flattener& flattener, Tables& tables, const Roots& roots,
               unsigned driver)
      : entry_(entry), layout_(entry.getDataLayout()), flattener_(flattener), tables_(tables),
        roots_(roots), driver_(driver), item_(entry.getArg(0)), shadows_(layout_),
        builder_(entry.getContext()), prologue_(entry.getEntryBlock().getTerminator()) {}

  void run() {
    std::vector<Instruction*> original;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&entry_))
      for (Instruction& instruction : *block) {
        if (!instruction.hasMetadata(LLVMContext::MD_nosanitize)) original.push_back(&instruction);
        if (auto* call = dyn_cast<CallInst>(&instruction);
            call && flattener_.markerOf(*call) == Marker::Declare)
          sources_[call->getArgOperand(0)] = flattener_.variableOf(*call);
      }
    records_ = allocate(ArrayType::get(builder_.getInt64Ty(), sizeof(checked::Object) / 8));

    for (Instruction* instruction : original) {
      // An address that is out of bounds must still be that address.
      instruction->dropPoisonGeneratingAnnotations();
      builder_.SetInsertPoint(instruction);
      visit(*instruction);
    }
    shadows_.completePhis();

    records_->setOperand(0, prologue_.getInt32(recordCount_));
    prologue_.CreateStore(records_, offsetBy(prologue_, item_, offsetof(checked::Item, privates)));
    prologue_.CreateStore(prologue_.getInt64(recordCount_),
                          offsetBy(prologue_, item_, offsetof(checked::Item, privateCount)));
    for (auto [condition, call] : conditional_) {
      MDNode* rarely = MDBuilder(entry_.getContext()).createUnlikelyBranchWeights();
      call->moveBefore(
          SplitBlockAndInsertIfThen(condition, call->getIterator(), false, rarely)->getIterator());
    }
    for (Instruction* instruction : replaced_) {
      if (!instruction->use_empty())
        instruction->replaceAllUsesWith(Constant::getNullValue(instruction->getType()));
      instruction->eraseFromParent();
    }
  }

  void visitInstruction(Instruction& instruction) { shadows_.propagate(builder_, instruction); }
  void visitAllocaInst(AllocaInst& /*variable*/) {}
  void visitFenceInst(FenceInst& /*fence*/) { hook("fence", {}); }
  void visitSwitchInst(SwitchInst& branch) { require(branch, branch.getCondition(), Sink::Branch); }
  void visitBranchInst(BranchInst& branch) {
    if (branch.isConditional()) require(branch, branch.getCondition(), Sink::Branch);
  }

  void visitPtrToIntInst(PtrToIntInst& cast) {
    remember(cast.getPointerOperand());
    visitInstruction(cast);
  }

  void visitBinaryOperator(BinaryOperator& operation) {
    visitInstruction(operation);
    if (!operation.isIntDivRem()) return;
    Value* divisor = operation.getOperand(1);
    Value* isZero = builder_.CreateAnd(builder_.CreateIsNull(divisor),
                                       builder_.CreateIsNull(shadows_.of(divisor)));
    if (Shadows::isClean(isZero)) return;
    if (isZero->getType()->isVectorTy()) isZero = builder_.CreateOrReduce(isZero);
    conditional_.emplace_back(isZero, hook("dividedByZero", site(operation)));
  }

  void visitLoadInst(LoadInst& load) {
    unsigned traits = checked::Reads;
    if (StoreInst* store = partialStoreAfter(load)) {
      partial_.insert(store);
      traits |= checked::Partial;
    }
    // Before OpenCL C 2.0 a volatile read was the only atomic one.
    if (!load.isSimple()) traits |= checked::Atomic | checked::Polls;
    redirect(load, 0, load.getType(), load.getAlign(), traits, load.getOrdering());
  }

  void visitAtomicRMWInst(AtomicRMWInst& update) {
    const bool reads = update.getOperation() != AtomicRMWInst::Xchg;
    redirect(update, 0, update.getType(), update.getAlign(),
             atomicWrite(update) | (reads ? checked::Reads : 0), update.getOrdering());
    require(update, update.getValOperand(), Sink::Output);
  }

  void visitAtomicCmpXchgInst(AtomicCmpXchgInst& update) {
    redirect(update, 0, update.getNewValOperand()->getType(), update.getAlign(),
             atomicWrite(update) | checked::Reads, update.getSuccessOrdering());
  }

  void visitStoreInst(StoreInst& store) {
    Value *value = store.getValueOperand(), *pointer = store.getPointerOperand();
    Type* type = value->getType();
    if (store.isAtomic()) {
      redirect(store, 1, type, store.getAlign(), atomicWrite(store), store.getOrdering());
      return require(store, value, Sink::Output);
    }
    if (type->isPointerTy()) remember(value);
    const uint64_t size = layout_.getTypeStoreSize(type);
    Value* shadow = type->isAggregateType() ? Constant::getNullValue(type) : shadows_.of(value);
    if (Value* place = directShadow(pointer, size, store.getAlign())) {
      store.setAlignment(Align(1));
      builder_.CreateAlignedStore(shadow, place, Align(1));
      return;
    }
    require(store, pointer, Sink::Address);
    AllocaInst*& both = staging_[size];
    if (!both) both = allocate(ArrayType::get(builder_.getInt8Ty(), 2 * size));
    builder_.CreateAlignedStore(value, both, Align(1));
    builder_.CreateAlignedStore(shadow, offsetBy(builder_, both, size), Align(1));
    const unsigned traits = checked::Writes | (partial_.contains(&store) ? checked::Partial : 0);
    hook("store", {objectFor(pointer, traits), pointer,
                   describe(store, size, store.getAlign(), traits), both});
    replaced_.push_back(&store);
  }

  void visitMemSetInst(MemSetInst& fill) {
    if (Value* place = directShadow(fill.getRawDest(), fill.getLength())) {
      builder_.CreateMemSet(place, shadows_.of(fill.getValue()), fill.getLength(), Align(1));
      return;
    }
    hook("fill", {site(fill), objectFor(fill.getRawDest(), checked::Writes), fill.getRawDest(),
                  wide(fill.getValue()), wide(fill.getLength())});
    replaced_.push_back(&fill);
  }

  void visitMemTransferInst(MemTransferInst& copy) {
    Value *to = copy.getRawDest(), *from = copy.getRawSource(), *size = copy.getLength();
    Value *toShadow = directShadow(to, size), *fromShadow = directShadow(from, size);
    if (toShadow && fromShadow) {
      builder_.CreateMemMove(toShadow, Align(1), fromShadow, Align(1), size);
      return;
    }
    require(copy, to, Sink::Address);
    require(copy, from, Sink::Address);
    hook("copy", {site(copy), objectFor(to, checked::Writes), to, objectFor(from, checked::Reads),
                  from, wide(size)});
    replaced_.push_back(&copy);
  }

  void visitCallInst(CallInst& call) {
    if (std::optional<Marker> marker = flattener_.markerOf(call)) {
      lower(call, *marker);
      replaced_.push_back(&call);
    } else if (passes::primitiveOf(&call) == passes::Primitive::Barrier) {
      barrier(call, builder_.getInt32(bothFences));
      replaced_.push_back(&call);
    } else {
      visitInstruction(call);
      StringRef name = call.getCalledFunction() ? builtinName(*call.getCalledFunction()) : "";
      if (name.starts_with("read_image") || name.starts_with("write_image"))
        checkImage(call, name.starts_with("write"));
    }
  }

private:
  /// A private variable that lies in memory.
  struct Private {
    unsigned index = 0;
    AllocaInst* shadow = nullptr;
  };

  static unsigned atomicWrite(Instruction& access) {
    return checked::Writes | checked::Atomic | (access.use_empty() ? 0 : checked::Polls);
  }

  Value* wide(Value* number) { return builder_.CreateZExt(number, builder_.getInt64Ty()); }
  Value* site(Instruction& instruction) { return builder_.getInt32(tables_.addSite(instruction)); }
  uint64_t sizeOf(AllocaInst& variable) const { return *variable.getAllocationSize(layout_); }

  Value* describe(Instruction& access, uint64_t size, Align alignment, unsigned traits) {
    return builder_.getInt64(std::bit_cast<uint64_t>(
        checked::Access{tables_.addSite(access), static_cast<uint16_t>(size),
                        static_cast<uint8_t>(Log2(alignment)), static_cast<uint8_t>(traits)}));
  }

  AllocaInst* allocate(Type* type) {
    return IRBuilder<>(&entry_.getEntryBlock().front()).CreateAlloca(type);
  }

  CallInst* hook(StringRef name, ArrayRef<Value*> arguments, Type* result = nullptr) {
    SmallVector<Value*> all{item_};
    for (Value* argument : arguments)
      all.push_back(argument->getType()->isPointerTy()
                        ? builder_.CreateAddrSpaceCast(argument, builder_.getPtrTy())
                        : argument);
    auto types = map_to_vector(all, [](Value* value) { return value->getType(); });
    return builder_.CreateCall(
        entry_.getParent()->getOrInsertFunction(
            (checked::hookPrefix + name).str(),
            FunctionType::get(result ? result : builder_.getVoidTy(), types, false)),
        all);
  }

  /// Reports if the value is not initialised.
  void require(Instruction& user, Value* value, Sink sink) {
    Value* shadow = Shadows::convert(builder_, shadows_.of(value), builder_.getInt64Ty());
    if (Shadows::isClean(shadow)) return;
    Value* isBad = builder_.CreateIsNotNull(shadow);
    conditional_.emplace_back(
        isBad, hook("uninitialised",
                    {site(user), shadow, builder_.getInt32(static_cast<uint32_t>(sink))}));
  }

  Private privateOf(AllocaInst& variable) {
    auto [known, isNew] = privates_.try_emplace(&variable);
    if (isNew) {
      const uint64_t size = sizeOf(variable);
      known->second = {
          tables_.add({.space = checked::Space::Private,
                       .source = sources_.lookup(&variable),
                       .size = size,
                       .elementSize = elementSizeOf(variable.getAllocatedType(), layout_)}),
          allocate(ArrayType::get(builder_.getInt8Ty(), size))};
      prologue_.CreateMemSet(known->second.shadow, prologue_.getInt8(0), size, Align(1));
    }
    return known->second;
  }

  /// The shadow's address, if the access is sure to lie within a private variable. Otherwise null.
  Value* directShadow(Value* pointer, uint64_t size, Align alignment) {
    APInt offset(64, 0);
    auto* variable =
        dyn_cast<AllocaInst>(pointer->stripAndAccumulateConstantOffsets(layout_, offset, true));
    if (!variable || size > sizeOf(*variable) || offset.ugt(sizeOf(*variable) - size) ||
        !isAligned(alignment, offset.getZExtValue()))
      return nullptr;
    return offsetBy(builder_, privateOf(*variable).shadow, offset.getZExtValue());
  }

  Value* directShadow(Value* pointer, Value* size) {
    auto* known = dyn_cast<ConstantInt>(size);
    return known ? directShadow(pointer, known->getZExtValue(), Align(1)) : nullptr;
  }

  /// Keeps the access, but at the address that the runtime gives for it.
  void redirect(Instruction& access, unsigned operand, Type* type, Align alignment, unsigned traits,
                AtomicOrdering ordering) {
    Value* pointer = access.getOperand(operand);
    const uint64_t size = layout_.getTypeStoreSize(type);
    Value* place = access.isAtomic() ? nullptr : directShadow(pointer, size, alignment);
    if (!place) {
      require(access, pointer, Sink::Address);
      if (isStrongerThanMonotonic(ordering)) traits |= checked::Ordered;
      Value* places =
          hook(traits & checked::Atomic ? "atomic" : "load",
               {objectFor(pointer, traits), pointer, describe(access, size, alignment, traits)},
               StructType::get(builder_.getPtrTy(), builder_.getPtrTy()));
      access.setOperand(operand, builder_.CreateAddrSpaceCast(
                                     builder_.CreateExtractValue(places, 0), pointer->getType()));
      place = builder_.CreateExtractValue(places, 1);
    }
    if (!access.isAtomic()) cast<LoadInst>(access).setAlignment(Align(1));
    if (access.getType() == type && !type->isAggregateType())
      shadows_.set(&access, builder_.CreateAlignedLoad(shadows_.typeFor(type), place, Align(1)));
  }

  /// Also notes which variables the access may touch: memory that is only read has no races.
  Value* objectFor(Value* pointer, unsigned traits) {
    auto note = [&](Variable& variable) {
      variable.isRead |= (traits & checked::Reads) != 0;
      variable.isWritten |= (traits & checked::Writes) != 0;
    };
    SmallVector<const Value*> starts;
    getUnderlyingObjects(pointer, starts, nullptr, /*MaxLookup=*/0);
    for (const Value* start : starts)
      if (auto root = roots_.find(start); root != roots_.end())
        note(tables_.variables[root->second]);
      else if (!isa<AllocaInst, CallInst>(start) &&
               pointer->getType()->getPointerAddressSpace() != passes::Private)
        for_each(tables_.variables, note);
    return objectOf(pointer);
  }

  Value* objectOf(Value* pointer) {
    while (isa<GEPOperator, AddrSpaceCastOperator, FreezeInst>(pointer))
      pointer = cast<User>(pointer)->getOperand(0);
    if (Value* known = objects_.lookup(pointer)) return known;
    Value* object = findObject(pointer);
    return objects_[pointer] = object;
  }

  Value* findObject(Value* pointer) {
    if (auto root = roots_.find(pointer); root != roots_.end())
      return sharedObject(prologue_, item_, root->second);
    if (passes::primitiveOf(pointer)) return sharedObject(prologue_, item_, driver_);
    if (auto* variable = dyn_cast<AllocaInst>(pointer)) return makeRecord(*variable);
    auto* instruction = dyn_cast<Instruction>(pointer);
    if (!instruction) return ConstantPointerNull::get(builder_.getPtrTy());

    IRBuilderBase::InsertPointGuard guard(builder_);
    if (auto* phi = dyn_cast<PHINode>(pointer)) {
      builder_.SetInsertPoint(phi);
      PHINode* object = builder_.CreatePHI(builder_.getPtrTy(), phi->getNumOperands());
      objects_[phi] = object;
      for (auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
        object->addIncoming(objectOf(value), block);
      return object;
    }
    builder_.SetInsertPoint(instruction->getNextNode());
    if (auto* choice = dyn_cast<SelectInst>(pointer))
      return builder_.CreateSelect(choice->getCondition(), objectOf(choice->getTrueValue()),
                                   objectOf(choice->getFalseValue()));
    return hook("recall", pointer, builder_.getPtrTy());
  }

  /// The runtime keeps the object of a pointer that goes into memory or becomes an integer.
  void remember(Value* pointer) {
    if (pointer->getType()->isPointerTy()) hook("remember", {objectOf(pointer), pointer});
  }

  Value* makeRecord(AllocaInst& variable) {
    const Private known = privateOf(variable);
    Value* record = offsetBy(prologue_, records_, recordCount_++ * sizeof(checked::Object));
    Value* fields[] = {&variable, prologue_.getInt64(sizeOf(variable)), known.shadow,
                       tables_.recordOf(known.index)};
    for (auto [index, field] : enumerate(fields))
      prologue_.CreateStore(field, offsetBy(prologue_, record, 8 * index));
    return record;
  }

  void lower(CallInst& call, Marker marker) {
    switch (marker) {
    case Marker::Barrier: return barrier(call, call.getArgOperand(0));
    case Marker::AsyncCopy: hook("asyncCopy", {site(call), call.getArgOperand(0)}); return;
    case Marker::Declare: return declare(*cast<AllocaInst>(call.getArgOperand(0)));
    case Marker::Undefined:
      // An event is no value: those that have not been set are passed around freely.
      const DILocalVariable* source = flattener_.variableOf(call);
      if (call.use_empty() || (source && source->getType()->getName() == "event_t")) return;
      uint8_t& origin = origins_[source];
      if (origin == 0)
        origin =
            tables_.variables[tables_.add({.space = checked::Space::Private, .source = source})]
                .origin;
      Type* type = shadows_.typeFor(call.getType());
      shadows_.set(&call, ConstantInt::get(type, APInt::getSplat(type->getScalarSizeInBits(),
                                                                 APInt(8, origin))));
    }
  }

  void barrier(CallInst& call, Value* flags) {
    tables_.hasBarriers = true;
    hook("barrier", {site(call), flags});
  }

  /// The variable itself is zeroed, so that a run with findings is repeatable.
  void declare(AllocaInst& variable) {
    const Private known = privateOf(variable);
    const uint8_t origin = tables_.variables[known.index].origin;
    std::vector<uint8_t> bytes(sizeOf(variable));
    if (bytes.empty()) return;
    if (const DILocalVariable* source = sources_.lookup(&variable))
      markData(source->getType(), bytes, origin);

    builder_.CreateMemSet(&variable, builder_.getInt8(0), bytes.size(), Align(1));
    if (all_equal(bytes)) {
      builder_.CreateMemSet(known.shadow, builder_.getInt8(bytes[0]), bytes.size(), Align(1));
      return;
    }
    Constant* pattern = ConstantDataArray::get(entry_.getContext(), bytes);
    builder_.CreateMemCpy(known.shadow, Align(1),
                          new GlobalVariable(*entry_.getParent(), pattern->getType(), true,
                                             GlobalValue::PrivateLinkage, pattern),
                          Align(1), bytes.size());
  }

  void checkImage(CallInst& call, bool writes) {
    const bool samples = !writes && call.arg_size() == 3;
    Use& at = call.getArgOperandUse(samples ? 2 : 1);
    require(call, at, Sink::Address);
    if (writes) require(call, call.getArgOperand(2), Sink::Output);

    Value* whole = at;
    if (at->getType()->isFPOrFPVectorTy())
      whole = builder_.CreateIntrinsic(at->getType()->getWithNewType(builder_.getInt32Ty()),
                                       Intrinsic::fptosi_sat,
                                       builder_.CreateUnaryIntrinsic(Intrinsic::floor, at));
    Value* position[] = {whole, builder_.getInt32(0), builder_.getInt32(0)};
    if (auto* vector = dyn_cast<FixedVectorType>(at->getType()))
      for (unsigned d = 0; d < std::min(3U, vector->getNumElements()); ++d)
        position[d] = builder_.CreateExtractElement(whole, d);
    StringRef symbol = call.getCalledFunction()->getName();
    if (symbol.contains("image1d_array")) std::swap(position[1], position[2]);
    // A sampler clamps the index into an array.
    if (samples && symbol.contains("_array")) position[2] = builder_.getInt32(0);

    Value* isInside = builder_.CreateIsNotNull(
        hook("image",
             {objectOf(call.getArgOperand(0)),
              describe(call, 0, Align(1), writes ? checked::Writes : checked::Reads),
              samples ? call.getArgOperand(1) : builder_.getInt64(0), position[0], position[1],
              position[2]},
             builder_.getInt32Ty()));
    if (writes)
      conditional_.emplace_back(isInside, &call);
    else
      at.set(builder_.CreateSelect(isInside, at, Constant::getNullValue(at->getType())));
  }

  Function& entry_;
  const DataLayout& layout_;
  const Flattener& flattener_;
  Tables& tables_;
  const Roots& roots_;
  const unsigned driver_;
  Value* item_;
  Shadows shadows_;
  IRBuilder<> builder_;
  /// At the end of the entry block, which holds nothing of the user's.
  IRBuilder<> prologue_;

  DenseMap<Value*, Value*> objects_;
  DenseMap<Value*, const DILocalVariable*> sources_;
  DenseMap<const DILocalVariable*, uint8_t> origins_;
  DenseMap<AllocaInst*, Private> privates_;
  /// By the size of the value: where it and its shadow lie for the `store` hook.
  DenseMap<uint64_t, AllocaInst*> staging_;
  DenseSet<StoreInst*> partial_;
  AllocaInst* records_ = nullptr;
  unsigned recordCount_ = 0;
  /// Calls that are to happen only if a condition holds. Blocks are split last.
  std::vector<std::pair<Value*, Instruction*>> conditional_;
  std::vector<Instruction*> replaced_;
};

} // namespace

void instrument(Function& entry, const Flattener& flattener, Tables& tables, const Roots& roots,
                unsigned driver) {
  Instrumenter(entry, flattener, tables, roots, driver).run();
}

} // namespace cruller::checker
