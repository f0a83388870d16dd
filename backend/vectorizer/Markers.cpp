#include "vectorizer/Markers.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace cruller::vectorizer {
namespace {

constexpr StringLiteral prefix = "tile.";

/// In the order of the enumeration.
constexpr StringLiteral names[] = {"item_index", "item_count", "width",       "present",
                                   "first_lane", "last_lane",  "active_lane", "first_row",
                                   "any",        "active",     "require",     "yield"};

Type* resultOf(IRBuilderBase& builder, Marker marker, Value* operand) {
  if (is_contained({Marker::Active, Marker::Require, Marker::Yield}, marker))
    return builder.getVoidTy();
  if (operand) return operand->getType();
  return marker == Marker::Present ? builder.getInt1Ty() : builder.getInt64Ty();
}

} // namespace

std::optional<Marker> markerOf(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || callee->isIntrinsic()) return std::nullopt;
  StringRef name = callee->getName();
  if (!name.consume_front(prefix)) return std::nullopt;
  const auto* found = find(names, name.split('.').first);
  if (found == std::end(names)) return std::nullopt;
  return static_cast<Marker>(found - names);
}

CallInst* emit(IRBuilderBase& builder, Marker marker, Value* operand) {
  std::string name = (prefix + names[static_cast<size_t>(marker)]).str();
  SmallVector<Value*, 1> arguments;
  SmallVector<Type*, 1> types;
  if (operand) {
    raw_string_ostream(name) << '.' << *operand->getType();
    arguments.push_back(operand);
    types.push_back(operand->getType());
  }

  Type* result = resultOf(builder, marker, operand);
  Module& module = *builder.GetInsertBlock()->getModule();
  auto* callee = cast<Function>(
      module.getOrInsertFunction(name, FunctionType::get(result, types, false)).getCallee());
  callee->setDoesNotThrow();
  if (marker != Marker::Require) callee->setWillReturn();
  if (result->isVoidTy()) {
    callee->setOnlyAccessesInaccessibleMemory();
  } else {
    callee->setDoesNotAccessMemory();
    if (marker != Marker::ActiveLane) callee->setSpeculatable();
  }
  return builder.CreateCall(callee, arguments);
}

} // namespace cruller::vectorizer
