#include "builtins/LowerPrintf.h"

#include "binary/PrintfFormat.h"
#include "passes/Primitives.h"

#include <cruller/Launch.h>
#include <cruller/Printf.h>

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cruller::builtins {
namespace {

using abi::PrintfArgument;
using abi::PrintfBuffer;
using abi::PrintfRecord;
using binary::PrintfConversion;
using passes::Primitive;

/// For each argument that the format consumes, whether it is a text.
SmallVector<bool> findTexts(std::string_view format) {
  SmallVector<bool> isText;
  std::string ignored;
  while (auto conversion = binary::nextPrintfConversion(format, ignored)) {
    for (int amount : {conversion->width, conversion->precision})
      if (amount == PrintfConversion::fromArgument) isText.push_back(false);
    isText.push_back(conversion->specifier == 's');
  }
  return isText;
}

/// Writes the body of a function that records one call and returns what printf does.
class RecordWriter {
public:
  explicit RecordWriter(Function& function)
      : function(function), builder(function.getContext()), layout(function.getDataLayout()) {
    builder.SetInsertPoint(newBlock());
  }

  void addText(Value* text) { fields.push_back({text, PrintfArgument::Text, 1, measure(text)}); }

  void addNumber(Value* value) {
    if (value->getType()->isPointerTy())
      value = builder.CreatePtrToInt(value, builder.getInt64Ty());
    Type* element = value->getType()->getScalarType();
    auto* vector = dyn_cast<FixedVectorType>(value->getType());
    fields.push_back(
        {value, element->isFloatingPointTy() ? PrintfArgument::Float : PrintfArgument::Integer,
         static_cast<uint16_t>(layout.getTypeStoreSize(element)),
         builder.getInt32(vector ? vector->getNumElements() : 1)});
  }

  void finish(uint32_t format) {
    Value* size = builder.getInt32(sizeof(PrintfRecord));
    for (const Field& field : fields) size = builder.CreateAdd(size, sizeOf(field));
    Value* record = reserve(size);
    store(size, record, offsetof(PrintfRecord, size));
    store(builder.getInt32(format), record, offsetof(PrintfRecord, format));
    store(workItem(), record, offsetof(PrintfRecord, workItem));
    Value* next = at(record, sizeof(PrintfRecord));
    for (const Field& field : fields) {
      write(field, next);
      next = builder.CreatePtrAdd(next, sizeOf(field));
    }
    builder.CreateRet(builder.getInt32(0));
  }

private:
  struct Field {
    Value* value;
    PrintfArgument::Kind kind;
    uint16_t elementSize;
    Value* count;
  };

  BasicBlock* newBlock() { return BasicBlock::Create(function.getContext(), "", &function); }

  void continueIf(Value* condition, BasicBlock* otherwise) {
    BasicBlock* next = newBlock();
    builder.CreateCondBr(condition, next, otherwise);
    builder.SetInsertPoint(next);
  }

  Value* at(Value* base, size_t offset) {
    return builder.CreatePtrAdd(base, builder.getInt64(offset));
  }

  void store(Value* value, Value* base, size_t offset) {
    builder.CreateAlignedStore(value, at(base, offset),
                               commonAlignment(Align(abi::printfAlignment), offset));
  }

  /// As strlen, but a null pointer is an empty text.
  Value* measure(Value* text) {
    BasicBlock* before = builder.GetInsertBlock();
    BasicBlock* after = newBlock();
    continueIf(builder.CreateIsNotNull(text), after);
    BasicBlock* loop = builder.GetInsertBlock();
    PHINode* index = builder.CreatePHI(builder.getInt32Ty(), 2);
    index->addIncoming(builder.getInt32(0), before);
    index->addIncoming(builder.CreateAdd(index, builder.getInt32(1)), loop);
    Value* character = builder.CreateLoad(builder.getInt8Ty(), builder.CreatePtrAdd(text, index));
    builder.CreateCondBr(builder.CreateIsNull(character), after, loop);
    builder.SetInsertPoint(after);
    PHINode* length = builder.CreatePHI(builder.getInt32Ty(), 2);
    length->addIncoming(builder.getInt32(0), before);
    length->addIncoming(index, loop);
    return length;
  }

  Value* sizeOf(const Field& field) {
    Value* bytes = builder.CreateMul(field.count, builder.getInt32(field.elementSize));
    Value* roundedUp = builder.CreateAdd(
        bytes, builder.getInt32(sizeof(PrintfArgument) + abi::printfAlignment - 1));
    return builder.CreateAnd(roundedUp, builder.getInt32(-abi::printfAlignment));
  }

  /// Returns -1 from the function if there is no room.
  Value* reserve(Value* size) {
    BasicBlock* full = newBlock();
    IRBuilder<>(full).CreateRet(builder.getInt32(-1));
    Value* buffer = passes::emit(builder, Primitive::PrintfBuffer);
    Value* used = at(buffer, offsetof(PrintfBuffer, used));
    Value* capacity =
        builder.CreateLoad(builder.getInt32Ty(), at(buffer, offsetof(PrintfBuffer, capacity)));

    // Calls that find the buffer overrun add nothing more, or the count would wrap in the end.
    LoadInst* seen = builder.CreateLoad(builder.getInt32Ty(), used);
    seen->setAtomic(AtomicOrdering::Monotonic);
    continueIf(builder.CreateICmpULE(seen, capacity), full);
    Value* offset =
        builder.CreateAtomicRMW(AtomicRMWInst::Add, used, size, {}, AtomicOrdering::Monotonic);
    continueIf(builder.CreateICmpULT(offset, capacity), full);
    Value* record = builder.CreatePtrAdd(at(buffer, sizeof(PrintfBuffer)), offset);
    store(builder.getInt32(0), record, offsetof(PrintfRecord, size));
    continueIf(builder.CreateICmpULE(size, builder.CreateSub(capacity, offset)), full);
    return record;
  }

  Value* workItem() {
    Value* id = passes::emit(builder, Primitive::GlobalId, 2);
    for (unsigned dimension : {1, 0}) {
      id = builder.CreateMul(id, passes::emit(builder, Primitive::GlobalSize, dimension));
      id = builder.CreateAdd(id, passes::emit(builder, Primitive::GlobalId, dimension));
    }
    return id;
  }

  void write(const Field& field, Value* place) {
    store(builder.getInt16(field.kind), place, offsetof(PrintfArgument, kind));
    store(builder.getInt16(field.elementSize), place, offsetof(PrintfArgument, elementSize));
    store(field.count, place, offsetof(PrintfArgument, count));
    if (field.kind == PrintfArgument::Text)
      builder.CreateMemCpy(at(place, sizeof(PrintfArgument)), {}, field.value, {}, field.count);
    else
      store(field.value, place, sizeof(PrintfArgument));
  }

  Function& function;
  IRBuilder<> builder;
  const DataLayout& layout;
  SmallVector<Field> fields;
};

/// The work goes into a function of its own, so that a debugger steps over it as over any call.
void lowerCall(CallInst& call, SetVector<StringRef>& formats) {
  SmallVector<Value*> arguments(call.args());
  SmallVector<bool> isText;
  uint32_t id = PrintfRecord::formatFollows;
  if (StringRef format; getConstantStringInfo(arguments[0], format)) {
    id = formats.insert(format) ? formats.size() - 1 : find(formats, format) - formats.begin();
    isText = findTexts(format);
    arguments.erase(arguments.begin());
    arguments.truncate(std::min(arguments.size(), isText.size()));
  } else {
    // String literals are the only texts that printf must take, and they are `constant`.
    for (Value* argument : arguments)
      isText.push_back(argument->getType() ==
                       PointerType::get(call.getContext(), passes::Constant));
  }

  auto types = map_to_vector(arguments, [](Value* argument) { return argument->getType(); });
  Function* function = Function::Create(FunctionType::get(call.getType(), types, false),
                                        GlobalValue::InternalLinkage, "printf", call.getModule());
  function->setDoesNotThrow();
  RecordWriter writer(*function);
  for (Argument& argument : function->args()) {
    if (isText[argument.getArgNo()] && argument.getType()->isPointerTy())
      writer.addText(&argument);
    else
      writer.addNumber(&argument);
  }
  writer.finish(id);

  call.replaceAllUsesWith(IRBuilder<>(&call).CreateCall(function, arguments));
  call.eraseFromParent();
}

} // namespace

std::vector<std::string> lowerPrintf(Module& module) {
  Function* printf = module.getFunction("printf");
  if (!printf || !printf->isDeclaration() || !printf->isVarArg()) return {};
  // In the order of the code. That of the use list changes when a module is written and read.
  SmallVector<CallInst*> calls;
  for (Function& function : module)
    for (Instruction& instruction : instructions(function))
      if (auto* call = dyn_cast<CallInst>(&instruction);
          call && call->getCalledFunction() == printf)
        calls.push_back(call);

  SetVector<StringRef> formats;
  for (CallInst* call : calls) lowerCall(*call, formats);
  if (printf->use_empty()) printf->eraseFromParent();
  return {formats.begin(), formats.end()};
}

} // namespace cruller::builtins
