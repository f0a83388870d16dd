#include "targets/cpu/Machine.h"

#include "targets/cpu/ZeroExtensions.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/InitializePasses.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/PassRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/X86TargetParser.h>

using namespace llvm;

namespace cruller::cpu {
namespace {

/// The processor whose scheduling model and preferences the code follows.
StringRef tuningOf(const binary::Target& target) {
  if (!target.tunedForHost) return target.processor;
  StringRef host = sys::getHostCPUName();
  return X86::parseArchX86(host, /*Only64Bit=*/true) == X86::CK_None ? target.processor : host;
}

/// Turns the features of the processor that is tuned for into exactly those of the target.
std::string featuresOf(const binary::Target& target, StringRef tuning) {
  // LLVM's table leaves SSE2 out of baseline x86-64.
  SmallVector<StringRef> wanted{"sse2"}, implied;
  X86::getFeaturesForCPU(target.processor, wanted);
  append_range(wanted, target.features);
  // No level names it, but every processor above the baseline either has it or ignores it.
  if (target.processor != "x86-64") wanted.push_back("prfchw");
  X86::getFeaturesForCPU(tuning, implied);

  // Work-items fill vectors of any width, so the widest pay even where they lower the clock.
  // A gather is asked for only under a mask, where the alternative is a branch for each lane.
  std::string features = "-prefer-256-bit,+fast-gather";
  for (StringRef feature : implied)
    if (!is_contained(wanted, feature) && feature != "64bit") (features += ",-") += feature;
  for (StringRef feature : wanted) (features += ",+") += feature;
  return features;
}

} // namespace

std::unique_ptr<TargetMachine> createMachine(const binary::Target& target, CodeGenOptLevel level) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMInitializeX86AsmParser();
  mendZeroExtensions();

  // These take a fifth of a build, for nothing that an out-of-order core notices.
  cl::getRegisteredOptions()["disable-lsr"]->addOccurrence(1, "", "true");
  cl::getRegisteredOptions()["post-RA-scheduler"]->addOccurrence(1, "", "false");

  Triple triple("x86_64-unknown-linux-gnu");
  std::string error;
  StringRef tuning = tuningOf(target);
  TargetOptions options;
  options.DebuggerTuning = DebuggerKind::GDB;
  return std::unique_ptr<TargetMachine>(
      TargetRegistry::lookupTarget(triple, error)
          ->createTargetMachine(triple, tuning, featuresOf(target, tuning), options, Reloc::PIC_,
                                CodeModel::Small, level));
}

std::unique_ptr<TargetMachine> prepareMachine(const binary::Target& target) {
  auto machine = createMachine(target, CodeGenOptLevel::Default);
  LLVMContext context;
  Module module("", context);
  machine->getSubtargetImpl(*Function::Create(FunctionType::get(Type::getVoidTy(context), false),
                                              Function::ExternalLinkage, "", module));
  initializeCodeGen(*PassRegistry::getPassRegistry());
  return machine;
}

vectorizer::VectorUnit vectorUnitOf(const TargetMachine& machine) {
  const MCSubtargetInfo& processor = *machine.getMCSubtargetInfo();
  if (processor.checkFeatures("+avx512bw,+avx512vl,+avx512dq")) return {16, 32, true, true};
  if (processor.checkFeatures("+avx2")) return {8, 16, true, false};
  return {};
}

} // namespace cruller::cpu
