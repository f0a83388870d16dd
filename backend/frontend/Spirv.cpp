#include "frontend/Spirv.h"

#include "frontend/Frontend.h"
#include "frontend/KernelMetadata.h"
#include "passes/Kernels.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/TargetParser/Triple.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::frontend {
namespace {

/// Clang's for spir64. The translator spells the same in more words, which would fail a link.
constexpr StringLiteral dataLayout =
    "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1";

/// Kernels may call each other, and are told by their metadata.
void useOneConvention(Function& function) {
  if (!function.isIntrinsic()) function.setCallingConv(CallingConv::SPIR_FUNC);
  for (Instruction& instruction : instructions(function))
    if (auto* call = dyn_cast<CallBase>(&instruction); call && !isa<IntrinsicInst>(call))
      call->setCallingConv(CallingConv::SPIR_FUNC);
}

/// Any function may reach a barrier, and the translator marks only those that call one.
void markConvergent(Function& function) {
  if (!function.isDeclaration()) function.setConvergent();
}

void relaxMath(Function& function, const binary::BuildOptions& options) {
  FastMathFlags flags;
  flags.setAllowContract(options.madEnable);
  flags.setNoSignedZeros(options.noSignedZeros);
  flags.setNoNaNs(options.finiteMathOnly);
  flags.setNoInfs(options.finiteMathOnly);
  flags.setAllowReassoc(options.unsafeMathOptimizations);
  flags.setAllowReciprocal(options.unsafeMathOptimizations);
  flags.setApproxFunc(options.unsafeMathOptimizations);
  for (Instruction& instruction : instructions(function))
    if (isa<FPMathOperator>(instruction)) instruction.setFastMathFlags(flags);
}

/// The translator gives the atomics of OpenCL C 1.x a work-group's scope, even in global memory.
void widenRelaxedAtomics(Function& function) {
  constexpr unsigned relaxed = 0, workGroup = 1, device = 2;
  const StringRef name = function.getName();
  if (!function.isDeclaration() || !name.contains("U7_Atomic") || !name.ends_with("memory_scope"))
    return;
  const unsigned scope = function.arg_size() - 1;
  for (User* user : function.users())
    if (auto* call = dyn_cast<CallInst>(user);
        call && match(call->getArgOperand(scope), m_SpecificInt(workGroup)) &&
        match(call->getArgOperand(scope - 1), m_SpecificInt(relaxed)))
      call->setArgOperand(scope, ConstantInt::get(function.getArg(scope)->getType(), device));
}

/// Clang's SPIR-V back end gives the stride of async_work_group_copy 32 bits, and so names an
/// overload that does not exist.
void widenStrides(Function& function) {
  constexpr unsigned stride = 3;
  StringRef name = function.getName();
  if (!function.isDeclaration() || !name.contains("async_work_group_strided_copy") ||
      !name.consume_back("j9ocl_event"))
    return;
  SmallVector<Type*> types(function.getFunctionType()->params());
  types[stride] = Type::getInt64Ty(function.getContext());
  const FunctionCallee wide = function.getParent()->getOrInsertFunction(
      (name + "m9ocl_event").str(), FunctionType::get(function.getReturnType(), types, false));
  for (User* user : make_early_inc_range(function.users()))
    if (auto* call = dyn_cast<CallInst>(user)) {
      call->setArgOperand(stride,
                          IRBuilder<>(call).CreateZExt(call->getArgOperand(stride), types[stride]));
      call->setCalledFunction(wide);
    }
}

/// The translator has no built-in for OpSDot and its kin, and names them as SPIR-V does:
/// __spirv_SUDotAccSatKHR. `signs` is the part before "Dot".
Value* dotProduct(CallInst& call, StringRef signs, bool accumulates) {
  IRBuilder<> builder(&call);
  auto widened = [&](unsigned operand, bool isSigned) {
    Value* factor = call.getArgOperand(operand);
    if (!factor->getType()->isVectorTy())
      factor = builder.CreateBitCast(factor, FixedVectorType::get(builder.getInt8Ty(), 4));
    return builder.CreateIntCast(factor, factor->getType()->getWithNewType(call.getType()),
                                 isSigned);
  };
  Value* first = widened(0, signs != "U");
  Value* products = builder.CreateMul(first, widened(1, signs == "S"));
  Value* sum = ConstantInt::get(call.getType(), 0);
  for (unsigned i : seq(cast<FixedVectorType>(products->getType())->getNumElements()))
    sum = builder.CreateAdd(sum, builder.CreateExtractElement(products, i));
  if (!accumulates) return sum;
  return builder.CreateBinaryIntrinsic(signs == "U" ? Intrinsic::uadd_sat : Intrinsic::sadd_sat,
                                       sum, call.getArgOperand(2));
}

void lowerDotProducts(Function& function) {
  auto [signs, rest] = function.getName().split("__spirv_").second.split("Dot");
  if (!function.isDeclaration() || !is_contained({"S", "U", "SU"}, signs)) return;
  for (User* user : make_early_inc_range(function.users()))
    if (auto* call = dyn_cast<CallInst>(user)) {
      call->replaceAllUsesWith(dotProduct(*call, signs, rest.starts_with("AccSat")));
      call->eraseFromParent();
    }
}

} // namespace

void adoptSpirv(Module& module, const binary::BuildOptions& options) {
  module.setTargetTriple(Triple("spir64-unknown-unknown"));
  module.setDataLayout(dataLayout);
  if (!options.debug && !options.lineTables) StripDebugInfo(module);

  for (Function& function : module) {
    widenRelaxedAtomics(function);
    widenStrides(function);
    lowerDotProducts(function);
    useOneConvention(function);
    markConvergent(function);
    relaxMath(function, options);
  }
  for (Function* kernel : passes::kernelsOf(module))
    kernel->addFnAttr(uniformGroups, toStringRef(options.uniformWorkGroupSize));
  recordOptions(module, options);
}

} // namespace cruller::frontend
