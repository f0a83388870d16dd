#include "tools/cruller-cc/Compile.h"

#include "binary/Binary.h"
#include "binary/Codeless.h"
#include "builtins/Builtins.h"
#include "checker/CheckedForm.h"
#include "cruller/Launch.h"
#include "frontend/Blocks.h"
#include "frontend/DebugFileNames.h"
#include "frontend/Frontend.h"
#include "frontend/KernelMetadata.h"
#include "frontend/Lifetime.h"
#include "frontend/Spirv.h"
#include "frontend/WholeProgram.h"
#include "passes/Kernels.h"
#include "passes/NarrowAccesses.h"
#include "passes/SubGroups.h"
#include "targets/common/Errors.h"
#include "targets/cpu/Executable.h"
#include "targets/cpu/Machine.h"
#include "targets/nvptx/Executable.h"
#include "tools/cruller-cc/TranslateSpirv.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/BuryPointer.h>

#include <future>

using namespace llvm;

namespace cruller::compiler {
namespace {

using binary::ProgramKind;
using targets::BuildFailed;

class Compilation {
public:
  Compilation(const binary::CompileRequest& request, binary::CompileResult& result,
              unsigned threads, targets::Checkpoint observe)
      : request_(request), options_(binary::BuildOptions::parse(request.options, request.step)),
        result_(result), threads_(threads), observe_(observe) {
    targets::onError(context_,
                     [this](const std::string& error) { result_.log += "error: " + error + "\n"; });
    context_.setDiscardValueNames(!observe && !options_.debug);
  }

  std::string run() {
    info_ = {.compiler = "Cruller " CRULLER_VERSION ", LLVM " LLVM_VERSION_STRING,
             .launchVersion = abi::launchVersion,
             .target = request_.device.target,
             .kind = outputKind(),
             .debug = options_.debug};
    // If the build fails first, its destructor waits, so the process never ends under the thread.
    std::future<std::unique_ptr<TargetMachine>> cpuMachine;
    if (info_.kind == ProgramKind::Executable && !request_.checked && !isCodeless(info_.target) &&
        info_.target.architecture != binary::Architecture::Nvptx)
      cpuMachine = std::async(cpu::prepareMachine, info_.target);
    request_.source ? compileSource() : request_.spirv ? readSpirv() : linkInputs();
    checkpoint("source", *module_, nullptr);

    std::string bitcode;
    raw_string_ostream stream(bitcode);
    WriteBitcodeToFile(*module_, stream);
    if (info_.kind != ProgramKind::Executable) return binary::writeBinary({}, info_, {bitcode});

    lower();
    if (isCodeless(info_.target)) return binary::writeBinary({}, info_, {bitcode});
    auto reached = [this](auto&&... arguments) { checkpoint(arguments...); };
    targets::Job job{.module = *module_,
                     .info = info_,
                     .explain = request_.explain,
                     .lineTables = options_.lineTables,
                     .general = request_.general,
                     .vectorizes = !options_.optDisable,
                     .checkpoint = reached,
                     .threads = threads_};
    if (info_.target.architecture == binary::Architecture::Nvptx) {
      std::string ptx = nvptx::buildExecutable(job);
      return binary::writeBinary({}, info_, {bitcode, ptx});
    }
    std::string sharedObject =
        request_.checked ? buildChecked(job) : cpu::buildExecutable(job, *cpuMachine.get());
    return binary::writeBinary(std::move(sharedObject), info_, {bitcode});
  }

private:
  ProgramKind outputKind() const {
    if (request_.step == binary::BuildStep::Compile) return ProgramKind::Object;
    return options_.createLibrary ? ProgramKind::Library : ProgramKind::Executable;
  }

  std::string buildChecked(const targets::Job& job) {
    const bool optimises = !options_.optDisable;
    return cpu::buildExecutable(
        job, "checked", optimises ? CodeGenOptLevel::Less : CodeGenOptLevel::None,
        [&](TargetMachine& machine) {
          checker::buildCheckedForm(*module_, machine, info_.kernels, optimises);
        });
  }

  void compileSource() {
    module_ = frontend::compileSource(context_, request_, options_, result_);
    if (!module_) throw BuildFailed();
    info_.sourceHash = binary::hashOf(request_.options + '\0' + *request_.source);
    if (!module_->debug_compile_units().empty())
      info_.sourcePath = frontend::nameDebugFiles(*module_, request_);
  }

  void readSpirv() {
    module_ = translateSpirv(context_, *request_.spirv);
    if (!module_) throw BuildFailed();
    frontend::adoptSpirv(*module_, options_);
    info_.sourceHash = binary::hashOf(request_.options + '\0' + request_.spirv->words);
  }

  void linkInputs() {
    for (const std::string& file : request_.inputs) {
      binary::Binary input(file);
      auto module = parseBitcodeFile({input.bitcode(), "binary"}, context_);
      if (!module)
        throw binary::InvalidBinary("its bitcode cannot be read: " + toString(module.takeError()));
      info_.sourceHash = binary::hashOf(info_.sourceHash + input.checksum());
      if (info_.sourcePath.empty()) info_.sourcePath = input.info().sourcePath;
      if (!module_)
        module_ = std::move(*module);
      else if (Linker::linkModules(*module_, std::move(*module)))
        throw BuildFailed();
    }
    if (!module_) throw binary::InvalidBinary("none was given");
  }

  void lower() {
    frontend::buildLifetimeKernels(*module_);
    frontend::buildBlockKernels(*module_);
    for (Function* kernel : passes::kernelsOf(*module_))
      info_.kernels.push_back(frontend::describeKernel(*kernel));
    targets::stopAfterError(context_);
    info_.globalVariableSize = frontend::globalVariableSize(*module_);
    frontend::closeProgram(*module_);
    for_each(*module_, passes::narrowStores);
    info_.printfFormats = builtins::linkBuiltins(*module_, info_.target.architecture);
    frontend::checkProgram(*module_);
    if (info_.target.architecture != binary::Architecture::X86_64)
      frontend::refuseImports(*module_);
    frontend::findKernelNeeds(*module_, info_.kernels);
    passes::prepareSubGroups(*module_, info_);
    checkpoint("lowered", *module_, nullptr);
  }

  void checkpoint(StringRef stage, Module& module, TargetMachine* machine) {
    targets::stopAfterError(context_);
    if (observe_) observe_(stage, module, machine);
    if (machine) targets::verify(stage, module);
  }

  const binary::CompileRequest& request_;
  binary::BuildOptions options_;
  binary::CompileResult& result_;
  unsigned threads_;
  targets::Checkpoint observe_;
  LLVMContext context_;
  std::unique_ptr<Module> module_;
  binary::ProgramInfo info_;
};

} // namespace

binary::CompileResult compile(const binary::CompileRequest& request, unsigned threads,
                              targets::Checkpoint observe) {
  binary::CompileResult result;
  try {
    auto* compilation = new Compilation(request, result, threads, observe);
    BuryPointer(compilation);
    result.binary = compilation->run();
  } catch (const BuildFailed&) {
  } catch (const binary::InvalidOptions& error) {
    result.log += std::string("error: ") + error.what() + "\n";
  } catch (const binary::InvalidBinary& error) {
    result.log += std::string("error: invalid program binary: ") + error.what() + "\n";
  }
  return result;
}

} // namespace cruller::compiler
