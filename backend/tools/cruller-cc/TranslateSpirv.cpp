#include "tools/cruller-cc/TranslateSpirv.h"

#include "targets/common/MemoryFile.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/Program.h>

using namespace llvm;

namespace cruller::compiler {
namespace {

Expected<std::string> runTranslator(const binary::SpirvModule& spirv) {
  const targets::MemoryFile input(spirv.words), output, errors;
  const StringRef arguments[] = {
      spirv.translator, "-r", "--spirv-target-env=CL2.0", "--spirv-gen-kernel-arg-name-md", "-o=-",
      "/proc/self/fd/0"};
  const std::optional<StringRef> streams[] = {input.path(), output.path(), errors.path()};
  std::string end;
  // LLVM's crash handler would take seconds to name the frames.
  if (sys::ExecuteAndWait(spirv.translator, arguments, {{"LLVM_DISABLE_SYMBOLIZATION=1"}}, streams,
                          0, 0, &end) == 0)
    return output.read();
  const std::string said = errors.read();
  const StringRef reason = StringRef(said).split("PLEASE submit").first.trim();
  return createStringError(reason.empty() ? end : reason.str());
}

Expected<std::unique_ptr<Module>> translate(LLVMContext& context,
                                            const binary::SpirvModule& spirv) {
  Expected<std::string> bitcode = runTranslator(spirv);
  if (!bitcode) return bitcode.takeError();
  auto module = parseBitcodeFile({*bitcode, "program"}, context);
  if (!module) return module;

  std::string faults;
  raw_string_ostream stream(faults);
  bool hasBrokenDebugInfo = false;
  if (verifyModule(**module, &stream, &hasBrokenDebugInfo)) return createStringError(faults);
  if (hasBrokenDebugInfo) StripDebugInfo(**module);
  return module;
}

} // namespace

std::unique_ptr<Module> translateSpirv(LLVMContext& context, const binary::SpirvModule& spirv) {
  auto module = translate(context, spirv);
  if (module) return std::move(*module);
  context.emitError(spirv.translator +
                    " cannot translate the SPIR-V module: " + toString(module.takeError()));
  return nullptr;
}

} // namespace cruller::compiler
