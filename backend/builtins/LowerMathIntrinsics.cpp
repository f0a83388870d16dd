#include "builtins/LowerMathIntrinsics.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cruller::builtins {
namespace {

/// Empty for an instruction that needs none.
StringRef builtinFor(const Instruction& instruction) {
  if (instruction.getOpcode() == Instruction::FRem) return "fmod";
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  if (!call) return {};
  const Intrinsic::ID id = call->getIntrinsicID();
  if (id == Intrinsic::powi) return "pown";
  constexpr Intrinsic::ID sameName[] = {
      Intrinsic::acos, Intrinsic::asin,  Intrinsic::atan,  Intrinsic::atan2, Intrinsic::cos,
      Intrinsic::cosh, Intrinsic::exp,   Intrinsic::exp10, Intrinsic::exp2,  Intrinsic::ldexp,
      Intrinsic::log,  Intrinsic::log10, Intrinsic::log2,  Intrinsic::pow,   Intrinsic::sin,
      Intrinsic::sinh, Intrinsic::tan,   Intrinsic::tanh};
  return is_contained(sameName, id) ? Intrinsic::getBaseName(id).split('.').second : "";
}

/// Empty for a type that no math built-in takes.
std::string mangled(Type* type) {
  if (auto* vector = dyn_cast<FixedVectorType>(type)) {
    const std::string element = mangled(vector->getElementType());
    return element.empty() ? "" : "Dv" + utostr(vector->getNumElements()) + "_" + element;
  }
  if (type->isIntegerTy(32)) return "i";
  return type->isHalfTy() ? "Dh" : type->isFloatTy() ? "f" : type->isDoubleTy() ? "d" : "";
}

void replaceWithCall(Instruction& instruction, StringRef name) {
  IRBuilder<> builder(&instruction);
  auto* call = dyn_cast<CallInst>(&instruction);
  SmallVector<Value*> arguments(call ? call->args() : instruction.operands());
  auto* vector = dyn_cast<FixedVectorType>(instruction.getType());
  if (vector && !arguments.back()->getType()->isVectorTy())
    arguments.back() = builder.CreateVectorSplat(vector->getNumElements(), arguments.back());

  auto types = map_to_vector(arguments, [](Value* argument) { return argument->getType(); });
  std::string symbol = ("_Z" + Twine(name.size()) + name).str();
  for (auto [index, type] : enumerate(types)) {
    if (mangled(type).empty()) return;
    symbol += vector && index != 0 && type == types.front() ? "S_" : mangled(type);
  }
  CallInst* replacement =
      builder.CreateCall(instruction.getModule()->getOrInsertFunction(
                             symbol, FunctionType::get(instruction.getType(), types, false)),
                         arguments);
  replacement->setCallingConv(CallingConv::SPIR_FUNC);
  instruction.replaceAllUsesWith(replacement);
  instruction.eraseFromParent();
}

} // namespace

void lowerMathIntrinsics(Module& module) {
  for (Function& function : module)
    for (Instruction& instruction : make_early_inc_range(instructions(function)))
      if (StringRef name = builtinFor(instruction); !name.empty())
        replaceWithCall(instruction, name);
}

} // namespace cruller::builtins
