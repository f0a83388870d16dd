#include "frontend/Spirv.h"

#include "frontend/Frontend.h"
#include "frontend/KernelMetadata.h"
#include "passes/Kernels.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/TargetParser/Triple.h>

using namespace llvm;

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

} // namespace

void adoptSpirv(Module& module, const binary::BuildOptions& options) {
  module.setTargetTriple(Triple("spir64-unknown-unknown"));
  module.setDataLayout(dataLayout);
  if (!options.debug && !options.lineTables) StripDebugInfo(module);

  for (Function& function : module) {
    useOneConvention(function);
    markConvergent(function);
    relaxMath(function, options);
  }
  for (Function* kernel : passes::kernelsOf(module))
    kernel->addFnAttr(uniformGroups, toStringRef(options.uniformWorkGroupSize));
  recordOptions(module, options);
}

} // namespace cruller::frontend
