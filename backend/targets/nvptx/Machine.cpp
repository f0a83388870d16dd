#include "targets/nvptx/Machine.h"

#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>

using namespace llvm;

namespace cruller::nvptx {
namespace {

constexpr unsigned oldestProcessor = 70;

/// PTX runs on later processors too, so one that LLVM does not know gets that of an earlier one.
std::string nearestProcessor(const Target& backend, const Triple& triple, StringRef wanted) {
  std::unique_ptr<MCSubtargetInfo> known(backend.createMCSubtargetInfo(triple, "", ""));
  unsigned number = oldestProcessor;
  wanted.drop_front(strlen("sm_")).getAsInteger(10, number);
  auto name = [&] { return "sm_" + std::to_string(number); };
  number = std::clamp(number, oldestProcessor, 1000u);
  while (!known->isCPUStringValid(name())) --number;
  return name();
}

} // namespace

std::unique_ptr<TargetMachine> createMachine(const binary::Target& target, CodeGenOptLevel level) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();

  Triple triple("nvptx64-nvidia-cuda");
  std::string error;
  const Target& backend = *TargetRegistry::lookupTarget(triple, error);
  std::string processor = nearestProcessor(backend, triple, target.processor);
  // That of CUDA 11, the oldest driver that the runtime takes.
  bool predatesCuda11 = is_contained({"sm_70", "sm_72", "sm_75"}, processor);
  TargetOptions options;
  options.DebuggerTuning = DebuggerKind::GDB;
  return std::unique_ptr<TargetMachine>(
      backend.createTargetMachine(triple, processor, predatesCuda11 ? "+ptx70" : "", options,
                                  std::nullopt, std::nullopt, level));
}

bool reservesSharedZero(const binary::Target& target) {
  return binary::runsOn({binary::Architecture::Nvptx, "sm_90"}, target);
}

} // namespace cruller::nvptx
