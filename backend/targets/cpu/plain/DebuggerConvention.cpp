#include "targets/cpu/plain/DebuggerConvention.h"

#include "passes/Kernels.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

// gdb follows the System V ABI for x86-64, except that it takes a vector for an array: up to 16
// bytes travel as words in integer or SSE registers, and anything longer in memory.

namespace cruller::cpu {
namespace {

constexpr uint64_t wordSize = 8, maxInRegisters = 16;

/// Sets bit i of the result if word i holds anything but floating-point numbers.
unsigned integerWords(const DIType* type, uint64_t bit = 0) {
  if (const auto* derived = dyn_cast_or_null<DIDerivedType>(type);
      derived && derived->getTag() != dwarf::DW_TAG_pointer_type)
    return integerWords(derived->getBaseType(), bit + derived->getOffsetInBits());
  if (const auto* basic = dyn_cast_or_null<DIBasicType>(type))
    if (basic->getEncoding() == dwarf::DW_ATE_float) return 0;

  const auto* composite = dyn_cast_or_null<DICompositeType>(type);
  if (!composite || composite->getTag() == dwarf::DW_TAG_enumeration_type) return 1U << bit / 64;
  unsigned words = 0;
  if (composite->getTag() == dwarf::DW_TAG_array_type) {
    if (integerWords(composite->getBaseType()) != 0)
      words = 1U << bit / 64 | 1U << (bit + std::max<uint64_t>(type->getSizeInBits(), 1) - 1) / 64;
  } else {
    for (const DINode* member : composite->getElements())
      if (const auto* field = dyn_cast<DIDerivedType>(member)) words |= integerWords(field, bit);
  }
  return words;
}

/// How one argument, or the result, travels.
struct Passing {
  /// Of a vector or struct. Null for a scalar, which stays as it is.
  Type* type = nullptr;
  /// SPIR passes a pointer to it, and not its value.
  bool indirect = false;
  uint64_t size = 0;
  /// Empty if it travels in memory.
  SmallVector<Type*, 2> words;
};

class Rewriter {
public:
  explicit Rewriter(Function& function) : old_(function), context_(function.getContext()) {}

  void run() {
    if (!plan()) return;
    Function* function = Function::Create(signature(), old_.getLinkage(), "", old_.getParent());
    function->copyAttributesFrom(&old_);
    function->setAttributes(attributes_);
    function->copyMetadata(&old_, 0);
    function->takeName(&old_);
    function->splice(function->begin(), &old_);
    rewriteBody(*function);
    for (User* user : make_early_inc_range(old_.users()))
      rewriteCall(*cast<CallInst>(user), *function);
    old_.eraseFromParent();
  }

private:
  Passing classify(Type* type, bool indirect, const DIType* source) const {
    if (!indirect && !type->isVectorTy()) return {};
    Passing passing{type, indirect, old_.getDataLayout().getTypeAllocSize(type)};
    if (passing.size > maxInRegisters) return passing;
    unsigned integers = integerWords(source);
    for (unsigned word = 0; word * wordSize < passing.size; ++word)
      passing.words.push_back(integers >> word & 1 ? Type::getInt64Ty(context_)
                                                   : Type::getDoubleTy(context_));
    return passing;
  }

  /// Returns whether anything changes.
  bool plan() {
    auto sources = old_.getSubprogram()->getType()->getTypeArray();
    skipped_ = old_.hasStructRetAttr() ? 1 : 0;
    if (old_.hasAddressTaken() || sources.size() != 1 + old_.arg_size() - skipped_) return false;
    result_ = classify(skipped_ ? old_.getParamStructRetType(0) : old_.getReturnType(), skipped_,
                       sources[0]);

    int freeIntegers = returnsInMemory() ? 5 : 6, freeFloats = 8;
    for (Argument& argument : drop_begin(old_.args(), skipped_)) {
      bool indirect = argument.hasByValAttr();
      Passing passing = classify(indirect ? argument.getParamByValType() : argument.getType(),
                                 indirect, sources[arguments_.size() + 1]);
      auto registers = passing.type ? passing.words : SmallVector<Type*, 2>{argument.getType()};
      int floats = count_if(registers, [](Type* type) { return type->isFloatingPointTy(); });
      int integers = static_cast<int>(registers.size()) - floats;
      if (floats <= freeFloats && integers <= freeIntegers) {
        freeFloats -= floats;
        freeIntegers -= integers;
      } else {
        passing.words.clear();
      }
      arguments_.push_back(passing);
    }
    return result_.type || any_of(arguments_, [](const Passing& passing) { return passing.type; });
  }

  bool returnsInMemory() const { return result_.type && result_.words.empty(); }

  /// lldb looks for a whole vector in xmm0, whose low half is also gdb's first SSE word.
  SmallVector<std::pair<Type*, uint64_t>> resultRegisters() const {
    SmallVector<std::pair<Type*, uint64_t>> registers;
    for (auto [index, word] : enumerate(result_.words))
      registers.push_back({word, index * wordSize});
    if (!result_.indirect) {
      if (registers[0].first->isDoubleTy()) registers.erase(registers.begin());
      registers.insert(registers.begin(),
                       {FixedVectorType::get(Type::getDoubleTy(context_), 2), 0});
    }
    return registers;
  }

  FunctionType* signature() {
    Type* pointer = PointerType::get(context_, 0);
    Type* result = old_.getReturnType();
    AttributeList old = old_.getAttributes();
    SmallVector<Type*> types;
    SmallVector<AttributeSet> attributes;
    auto add = [&](Type* type, const AttrBuilder& builder) {
      types.push_back(type);
      attributes.push_back(AttributeSet::get(context_, builder));
    };

    if (returnsInMemory()) {
      result = Type::getVoidTy(context_);
      add(pointer, AttrBuilder(context_).addStructRetAttr(result_.type));
    } else if (result_.type) {
      result = StructType::get(context_, to_vector(make_first_range(resultRegisters())));
    }
    for (auto [passing, argument] : zip(arguments_, drop_begin(old_.args(), skipped_))) {
      if (!passing.type) {
        add(argument.getType(), AttrBuilder(context_, old.getParamAttrs(argument.getArgNo())));
      } else if (passing.words.empty()) {
        Type* bytes = ArrayType::get(Type::getInt8Ty(context_), passing.size);
        add(pointer, AttrBuilder(context_).addByValAttr(bytes).addAlignmentAttr(wordSize));
      }
      for (Type* word : passing.words) add(word, AttrBuilder(context_));
    }
    attributes_ = AttributeList::get(context_, old.getFnAttrs(),
                                     result_.type ? AttributeSet() : old.getRetAttrs(), attributes);
    return FunctionType::get(result, types, false);
  }

  static Value* temporary(IRBuilderBase& builder, const Passing& passing) {
    BasicBlock& entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
    return new AllocaInst(
        ArrayType::get(builder.getInt8Ty(), alignTo(passing.size, maxInRegisters)), 0, nullptr,
        Align(std::bit_ceil(std::clamp<uint64_t>(passing.size, 16, 128))), "", entry.begin());
  }

  static Value* at(IRBuilderBase& builder, Value* memory, uint64_t offset) {
    return builder.CreateConstGEP1_64(builder.getInt8Ty(), memory, offset);
  }

  void rewriteBody(Function& function) {
    IRBuilder<> builder(&function.getEntryBlock(),
                        function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    // Code without a line belongs to the prologue.
    builder.SetCurrentDebugLocation({});
    Argument* incoming = function.arg_begin();
    Value* result = nullptr;
    if (result_.type) result = returnsInMemory() ? incoming++ : temporary(builder, result_);
    if (result_.indirect) old_.getArg(0)->replaceAllUsesWith(result);

    for (auto [passing, argument] : zip(arguments_, drop_begin(old_.args(), skipped_))) {
      if (!passing.type) {
        argument.replaceAllUsesWith(incoming++);
        continue;
      }
      Value* copy = temporary(builder, passing);
      if (passing.words.empty()) builder.CreateMemCpy(copy, {}, incoming++, {}, passing.size);
      for (size_t word = 0; word < passing.words.size(); ++word)
        builder.CreateStore(incoming++, at(builder, copy, word * wordSize));
      argument.replaceAllUsesWith(passing.indirect ? copy : builder.CreateLoad(passing.type, copy));
    }

    for (BasicBlock& block : function)
      if (auto* exit = dyn_cast<ReturnInst>(block.getTerminator()); exit && result_.type)
        rewriteReturn(*exit, result);
  }

  void rewriteReturn(ReturnInst& exit, Value* result) {
    IRBuilder<> builder(&exit);
    if (!result_.indirect) builder.CreateAlignedStore(exit.getReturnValue(), result, Align(1));
    if (returnsInMemory()) {
      builder.CreateRetVoid();
    } else {
      Value* registers = PoisonValue::get(exit.getFunction()->getReturnType());
      for (auto [index, place] : enumerate(resultRegisters()))
        registers = builder.CreateInsertValue(
            registers, builder.CreateLoad(place.first, at(builder, result, place.second)), index);
      builder.CreateRet(registers);
    }
    exit.eraseFromParent();
  }

  void rewriteCall(CallInst& call, Function& function) {
    IRBuilder<> builder(&call);
    SmallVector<Value*> values;
    Value* result = result_.type ? temporary(builder, result_) : nullptr;
    if (returnsInMemory()) values.push_back(result);

    for (auto [passing, argument] : zip(arguments_, drop_begin(call.args(), skipped_))) {
      if (!passing.type || (passing.indirect && passing.words.empty())) {
        values.push_back(argument);
        continue;
      }
      Value* copy = temporary(builder, passing);
      if (passing.indirect)
        builder.CreateMemCpy(copy, {}, argument, {}, passing.size);
      else
        builder.CreateStore(argument, copy);
      if (passing.words.empty()) values.push_back(copy);
      for (auto [index, word] : enumerate(passing.words))
        values.push_back(builder.CreateLoad(word, at(builder, copy, index * wordSize)));
    }

    CallInst* replacement = builder.CreateCall(&function, values);
    replacement->setAttributes(attributes_.removeFnAttributes(context_));
    if (!result_.words.empty())
      for (auto [index, place] : enumerate(resultRegisters()))
        builder.CreateStore(builder.CreateExtractValue(replacement, index),
                            at(builder, result, place.second));
    if (result_.indirect)
      builder.CreateMemCpy(call.getArgOperand(0), {}, result, {}, result_.size);
    else
      call.replaceAllUsesWith(result ? static_cast<Value*>(builder.CreateLoad(result_.type, result))
                                     : replacement);
    call.eraseFromParent();
  }

  Function& old_;
  LLVMContext& context_;
  /// 1 if the first parameter is where the result goes.
  unsigned skipped_ = 0;
  Passing result_;
  SmallVector<Passing> arguments_;
  AttributeList attributes_;
};

} // namespace

void adoptDebuggerConvention(Module& module) {
  for (Function* function : to_vector(make_pointer_range(module)))
    if (!function->isDeclaration() && function->getSubprogram() && !passes::isKernel(*function))
      Rewriter(*function).run();
}

} // namespace cruller::cpu
