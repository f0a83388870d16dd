#include "targets/nvptx/HardwareIntegers.h"

#include "builtins/Builtins.h"
#include "builtins/Signature.h"
#include "targets/nvptx/Elementwise.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace cruller::nvptx {
namespace {

using namespace Intrinsic;

/// What a built-in's name and parameters say.
class Overload {
public:
  explicit Overload(const Function& function)
      : signature_(builtins::scalarSignatureOf(function.getName())) {}

  StringRef name() const { return StringRef(signature_).split('(').first; }

  /// Of the first or the second parameter. Where bytes are packed into words, the name tells.
  bool isUnsigned(unsigned index) const {
    if (StringRef kinds = name().split("packed_").second; !kinds.empty())
      return kinds[index] == 'u';
    StringRef parameters = StringRef(signature_).split('(').second;
    return (index == 0 ? parameters : parameters.split(", ").second).starts_with("unsigned");
  }

private:
  std::string signature_;
};

void useAbsoluteDifference(CallInst& call, const Overload& overload) {
  const bool isSigned = !overload.isUnsigned(0);
  replaceEachElement(call, 2, [&](IRBuilderBase& builder, Value* x, Value* y) {
    auto wide = [&](Value* value) {
      return builder.CreateIntCast(value, builder.getInt32Ty(), isSigned);
    };
    Value* difference = builder.CreateIntrinsic(isSigned ? nvvm_sad_i : nvvm_sad_ui,
                                                {wide(x), wide(y), builder.getInt32(0)});
    return builder.CreateTrunc(difference, x->getType());
  });
}

void useDotProduct(CallInst& call, const Overload& overload) {
  constexpr ID products[2][2] = {{nvvm_idp4a_s_s, nvvm_idp4a_s_u},
                                 {nvvm_idp4a_u_s, nvvm_idp4a_u_u}};
  const bool first = overload.isUnsigned(0), second = overload.isUnsigned(1);
  IRBuilder<> builder(&call);
  auto word = [&](unsigned i) {
    return builder.CreateBitCast(call.getArgOperand(i), builder.getInt32Ty());
  };
  Value* sum =
      builder.CreateIntrinsic(products[first][second], {word(0), word(1), builder.getInt32(0)});
  if (call.arg_size() == 3)
    sum = builder.CreateBinaryIntrinsic(first && second ? uadd_sat : sadd_sat, sum, word(2));
  call.replaceAllUsesWith(sum);
  call.eraseFromParent();
}

/// The instruction rounds, saturates to 32 bits and makes 0 of a NaN.
void useSaturation(CallInst& call, const Overload& overload) {
  const bool isSigned = !overload.name().starts_with("convert_u");
  const ID convert = StringSwitch<ID>(overload.name())
                         .EndsWith("_rte", isSigned ? nvvm_f2i_rn : nvvm_f2ui_rn)
                         .EndsWith("_rtp", isSigned ? nvvm_f2i_rp : nvvm_f2ui_rp)
                         .EndsWith("_rtn", isSigned ? nvvm_f2i_rm : nvvm_f2ui_rm)
                         .Default(isSigned ? nvvm_f2i_rz : nvvm_f2ui_rz);
  const unsigned bits = call.getType()->getScalarSizeInBits();
  replaceEachElement(call, 1, [&](IRBuilderBase& builder, Value* x, Value*) {
    Value* word = builder.CreateIntrinsic(convert, {x});
    if (isSigned) word = builder.CreateBinaryIntrinsic(smax, word, builder.getInt32(minIntN(bits)));
    word = builder.CreateBinaryIntrinsic(
        isSigned ? smin : umin, word, builder.getInt32(isSigned ? maxIntN(bits) : maxUIntN(bits)));
    return builder.CreateTrunc(word, builder.getIntNTy(bits));
  });
}

using Rewrite = void (*)(CallInst&, const Overload&);

Rewrite rewriteFor(const Function& builtin) {
  Type* result = builtin.getReturnType()->getScalarType();
  if (!result->isIntegerTy() || result->getIntegerBitWidth() > 32) return nullptr;
  StringRef name = builtins::nameOf(builtin.getName());
  if (name == "abs_diff") return useAbsoluteDifference;
  if (name.starts_with("dot")) return useDotProduct;
  const bool saturates = name.starts_with("convert_") && name.contains("_sat");
  return saturates && builtin.getArg(0)->getType()->getScalarType()->isFloatTy() ? useSaturation
                                                                                 : nullptr;
}

} // namespace

void useHardwareIntegers(Module& module) {
  for (Function& function : module) {
    if (!function.hasFnAttribute(builtins::builtinAttribute)) continue;
    if (Rewrite rewrite = rewriteFor(function))
      for (User* call : make_early_inc_range(function.users()))
        rewrite(*cast<CallInst>(call), Overload(function));
  }
}

} // namespace cruller::nvptx
