#include "builtins/LowerOpaqueTypes.h"

#include "builtins/ReplaceCalls.h"
#include "passes/Primitives.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace cruller::builtins {
namespace {

class PlainTypes final : public ValueMapTypeRemapper, public ValueMaterializer {
public:
  Type* remapType(Type* type) override {
    if (Type* known = lowered.lookup(type)) return known;
    Type* result = lower(type);
    return lowered[type] = result;
  }

  /// ValueMapper knows no null of a target extension type.
  Value* materialize(Value* value) override {
    if (!isa<ConstantTargetNone>(value)) return nullptr;
    return Constant::getNullValue(remapType(value->getType()));
  }

  bool changes(Type* type) { return remapType(type) != type; }

  bool changes(const Instruction& instruction) {
    if (const auto* alloca = dyn_cast<AllocaInst>(&instruction))
      return changes(alloca->getAllocatedType());
    return changes(instruction.getType()) ||
           any_of(instruction.operands(), [&](Value* value) { return changes(value->getType()); });
  }

private:
  Type* lower(Type* type) {
    LLVMContext& context = type->getContext();
    if (auto* opaque = dyn_cast<TargetExtType>(type)) {
      if (opaque->getName() == "spirv.Sampler") return Type::getInt64Ty(context);
      return PointerType::get(context,
                              isHandleType(opaque->getName()) ? passes::Private : passes::Global);
    }
    SmallVector<Type*> parts;
    for (Type* part : type->subtypes()) parts.push_back(remapType(part));
    if (equal(parts, type->subtypes())) return type;
    if (auto* function = dyn_cast<FunctionType>(type))
      return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), function->isVarArg());
    if (type->isArrayTy()) return ArrayType::get(parts[0], type->getArrayNumElements());
    return StructType::get(context, parts, cast<StructType>(type)->isPacked());
  }

  DenseMap<Type*, Type*> lowered;
};

/// The body already uses the new types.
void changeSignature(Function& old, FunctionType* type) {
  Function* fresh = Function::Create(type, old.getLinkage(), old.getAddressSpace());
  old.getParent()->getFunctionList().insert(old.getIterator(), fresh);
  fresh->takeName(&old);
  fresh->copyAttributesFrom(&old);
  fresh->setComdat(old.getComdat());
  fresh->copyMetadata(&old, 0);
  fresh->splice(fresh->end(), &old);
  for (auto [from, to] : zip(old.args(), fresh->args())) {
    to.takeName(&from);
    from.mutateType(to.getType());
    from.replaceAllUsesWith(&to);
  }
  old.replaceAllUsesWith(fresh);
  old.eraseFromParent();
}

/// Clang turns the flags of a constant sampler into a sampler_t with a call.
void lowerSamplerConstants(Module& module) {
  Function* translate = module.getFunction("__translate_sampler_initializer");
  if (!translate) return;
  replaceCalls(*translate, [](CallInst& call) {
    IRBuilder<> builder(&call);
    Value* flags = builder.CreateZExt(call.getArgOperand(0), builder.getInt64Ty());
    return builder.CreateBitOrPointerCast(flags, call.getType());
  });
  translate->eraseFromParent();
}

} // namespace

bool isHandleType(StringRef name) {
  return is_contained({"spirv.Event", "spirv.DeviceEvent", "spirv.Queue", "spirv.ReserveId"}, name);
}

void lowerOpaqueTypes(Module& module) {
  PlainTypes types;
  ValueToValueMapTy map;
  ValueMapper mapper(map, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals, &types, &types);
  for (Function& function : module) {
    if (none_of(instructions(function), [&](Instruction& each) { return types.changes(each); }))
      continue;
    for (Instruction& instruction : instructions(function)) mapper.remapInstruction(instruction);
  }
  for (Function& function : make_early_inc_range(module))
    if (types.changes(function.getFunctionType()))
      changeSignature(function, cast<FunctionType>(types.remapType(function.getFunctionType())));
  lowerSamplerConstants(module);
}

} // namespace cruller::builtins
