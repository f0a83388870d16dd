#include "targets/cpu/Executable.h"

#include "cruller/CheckedForm.h"
#include "passes/Imports.h"
#include "passes/Kernels.h"
#include "passes/Primitives.h"
#include "targets/common/CodeGeneration.h"
#include "targets/common/Parts.h"
#include "targets/cpu/FastForm.h"
#include "targets/cpu/Machine.h"
#include "targets/cpu/PlainForm.h"
#include "targets/cpu/SharedObject.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cruller::cpu {
namespace {

/// Both forms must see one copy of each program-scope variable: the clone's.
std::unique_ptr<Module> cloneSharingVariables(Module& module) {
  SmallVector<GlobalVariable*> shared;
  for (GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() != passes::Global || variable.isConstant() ||
        variable.hasAppendingLinkage())
      continue;
    variable.setLinkage(GlobalValue::ExternalLinkage);
    variable.setVisibility(GlobalValue::HiddenVisibility);
    shared.push_back(&variable);
  }
  std::unique_ptr<Module> clone = CloneModule(module);
  for (GlobalVariable* variable : shared) variable->setInitializer(nullptr);
  return clone;
}

std::string generateObject(StringRef stage, Module& module, TargetMachine& machine,
                           const targets::Job& job) {
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    // Debuggers and profilers unwind through kernels, and a large frame must not leap over the
    // stack's guard page.
    function.setUWTableKind(UWTableKind::Async);
    function.addFnAttr("probe-stack", "inline-asm");
  }
  job.checkpoint(stage, module, &machine);
  return targets::generateCode(module, machine, CodeGenFileType::ObjectFile);
}

std::string plainObject(Module& module, const targets::Job& job) {
  auto machine = createMachine(job.info.target, CodeGenOptLevel::None);
  buildPlainForm(module, *machine, passes::kernelsOf(module), job.info.kernels);
  return generateObject("plain", module, *machine, job);
}

std::string fastObject(const targets::Job& job, TargetMachine& machine, ArrayRef<size_t> kernels) {
  Module& module = job.module;
  // Beside a plain form, a line table would draw breakpoints into the optimised code.
  bool keepsLines = job.lineTables && !job.info.debug;
  if (!keepsLines && !job.explain) StripDebugInfo(module);
  buildFastForm(module, machine, job.info.kernels, kernels, job.vectorizes);
  if (!keepsLines && job.explain) StripDebugInfo(module);
  return generateObject("fast", module, machine, job);
}

void retarget(const targets::Job& job, const TargetMachine& machine) {
  targets::retarget(job.module, machine);
  job.module.setPICLevel(PICLevel::BigPIC);
  job.checkpoint("retargeted", job.module, nullptr);
}

bool isOffered(StringRef import, const binary::ProgramInfo& program) {
  auto isChecked = [](const binary::KernelInfo& kernel) {
    return kernel.versions.front().form == binary::Form::Checked;
  };
  return passes::isImport(import) ||
         (import.starts_with(abi::checked::hookPrefix) && all_of(program.kernels, isChecked));
}

std::string link(std::vector<std::string> objects, TargetMachine& machine,
                 const targets::Job& job) {
  SharedObject linked = linkSharedObject(std::move(objects), job.module.getContext(), machine);
  for (const std::string& import : linked.imports)
    if (!isOffered(import, job.info))
      job.module.getContext().emitError("the program needs the function '" + import +
                                        "', which the device does not have");
  job.checkpoint("linked", job.module, nullptr);
  job.info.imports = std::move(linked.imports);
  return std::move(linked.file);
}

} // namespace

std::string buildExecutable(const targets::Job& job, TargetMachine& machine) {
  retarget(job, machine);
  std::unique_ptr<Module> plain = job.info.debug ? cloneSharingVariables(job.module) : nullptr;
  // First, because the plain form may use the sizes that it finds.
  std::vector<std::string> objects = targets::compileInParts(
      job, machine, {.createMachine = createMachine, .compile = fastObject, .lightestPart = 150});
  if (plain) objects.push_back(plainObject(*plain, job));
  return link(std::move(objects), machine, job);
}

std::string buildExecutable(const targets::Job& job, StringRef stage, CodeGenOptLevel level,
                            function_ref<void(TargetMachine&)> buildForm) {
  auto machine = createMachine(job.info.target, level);
  retarget(job, *machine);
  buildForm(*machine);
  return link({generateObject(stage, job.module, *machine, job)}, *machine, job);
}

} // namespace cruller::cpu
