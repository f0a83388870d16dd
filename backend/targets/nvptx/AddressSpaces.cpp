#include "targets/nvptx/AddressSpaces.h"

#include "passes/Primitives.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace cruller::nvptx {
namespace {

unsigned remapSpace(unsigned space) {
  if (space == passes::Constant) return passes::Global;
  return space == passes::Generic ? 0 : space;
}

class Remapper final : ValueMapTypeRemapper, ValueMaterializer {
public:
  explicit Remapper(Module& module) : module_(module) {}

  void run() {
    for (GlobalVariable& variable : make_early_inc_range(module_.globals())) redeclare(variable);
    for (Function& function : make_early_inc_range(module_)) redeclare(function);

    // A copy stands before its original, and so is passed while it has no initialiser.
    for (GlobalVariable& variable : module_.globals())
      if (variable.hasInitializer())
        cast<GlobalVariable>(mapper_.mapConstant(variable))
            ->setInitializer(mapper_.mapConstant(*variable.getInitializer()));
    for (Function& function : module_) {
      if (function.isDeclaration()) continue;
      mapper_.remapFunction(function);
      dropIdleCasts(function);
    }

    values_.clear();
    for (GlobalObject* old : replaced_) old->replaceAllUsesWith(PoisonValue::get(old->getType()));
    for (GlobalObject* old : replaced_) old->eraseFromParent();
    for (Function& function : make_early_inc_range(module_)) {
      if (std::optional<Function*> renamed = Intrinsic::remangleIntrinsicFunction(&function)) {
        function.replaceAllUsesWith(*renamed);
        function.eraseFromParent();
      }
    }
  }

private:
  Type* remapType(Type* type) override {
    if (Type* known = types_.lookup(type)) return known;
    Type* result = rebuild(type);
    return types_[type] = result;
  }

  Type* rebuild(Type* type) {
    if (type->isPointerTy())
      return PointerType::get(type->getContext(), remapSpace(type->getPointerAddressSpace()));
    auto parts = map_to_vector(type->subtypes(), [&](Type* part) { return remapType(part); });
    if (equal(parts, type->subtypes())) return type;
    if (auto* function = dyn_cast<FunctionType>(type))
      return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), function->isVarArg());
    if (auto* vector = dyn_cast<VectorType>(type)) return VectorType::get(parts[0], vector);
    if (type->isArrayTy()) return ArrayType::get(parts[0], type->getArrayNumElements());
    return StructType::get(type->getContext(), parts, cast<StructType>(type)->isPacked());
  }

  /// A cast from private to generic becomes one from 0 to 0, which is not valid. Clang spells a
  /// named space's null pointer as a cast of the generic one, which no initialiser in PTX can be.
  Value* materialize(Value* value) override {
    auto* cast = dyn_cast<AddrSpaceCastOperator>(value);
    if (!cast || !isa<Constant>(value)) return nullptr;
    if (isa<ConstantPointerNull>(value->stripPointerCasts()))
      return Constant::getNullValue(remapType(value->getType()));
    if (remapSpace(cast->getSrcAddressSpace()) != remapSpace(cast->getDestAddressSpace()))
      return nullptr;
    return MapValue(cast->getPointerOperand(), values_, flags, this, this);
  }

  static void dropIdleCasts(Function& function) {
    for (Instruction& cast : make_early_inc_range(instructions(function))) {
      if (!isa<AddrSpaceCastInst>(cast) || cast.getType() != cast.getOperand(0)->getType())
        continue;
      cast.replaceAllUsesWith(cast.getOperand(0));
      cast.eraseFromParent();
    }
  }

  void redeclare(GlobalVariable& variable) {
    Type* type = remapType(variable.getValueType());
    unsigned space = remapSpace(variable.getAddressSpace());
    if (type == variable.getValueType() && space == variable.getAddressSpace()) return;
    auto* copy = new GlobalVariable(module_, type, variable.isConstant(), variable.getLinkage(),
                                    nullptr, "", &variable, GlobalValue::NotThreadLocal, space);
    copy->copyAttributesFrom(&variable);
    replace(variable, *copy);
  }

  void redeclare(Function& function) {
    auto* type = cast<FunctionType>(remapType(function.getFunctionType()));
    if (type == function.getFunctionType()) return;
    Function* copy = Function::Create(type, function.getLinkage(), function.getAddressSpace());
    module_.getFunctionList().insert(function.getIterator(), copy);
    copy->copyAttributesFrom(&function);
    copy->splice(copy->end(), &function);
    for (auto [argument, parameter] : zip_equal(function.args(), copy->args()))
      values_[&argument] = &parameter;
    replace(function, *copy);
    // Or an intrinsic would not be known as one.
    copy->updateAfterNameChange();
  }

  void replace(GlobalObject& old, GlobalObject& copy) {
    copy.takeName(&old);
    copy.copyMetadata(&old, 0);
    values_[&old] = &copy;
    replaced_.push_back(&old);
  }

  static constexpr auto flags =
      RemapFlags(unsigned{RF_NoModuleLevelChanges} | RF_IgnoreMissingLocals);

  Module& module_;
  DenseMap<Type*, Type*> types_;
  ValueToValueMapTy values_;
  ValueMapper mapper_{values_, flags, this, this};
  SmallVector<GlobalObject*> replaced_;
};

} // namespace

void remapAddressSpaces(Module& module) { Remapper(module).run(); }

} // namespace cruller::nvptx
