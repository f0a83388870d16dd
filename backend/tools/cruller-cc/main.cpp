// cruller-cc: the kernel compiler. The driver starts it with --serve for each build; developers and
// tests give it a file, and can look at any stage.
#include "binary/Encoding.h"
#include "targets/common/CodeGeneration.h"
#include "tools/cruller-cc/Compile.h"
#include "tools/cruller-cc/Limits.h"

#include <llvm/Pass.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Timer.h>

#include <future>
#include <unistd.h>

using namespace llvm;
using namespace cruller;

namespace {

cl::OptionCategory category("cruller-cc options");
cl::opt<std::string> inputPath(cl::Positional, cl::desc("<OpenCL C file>"), cl::init("-"),
                               cl::cat(category));
cl::opt<std::string> outputPath("o", cl::desc("Output file"), cl::init("-"), cl::cat(category));
cl::opt<std::string> buildOptions("options", cl::desc("As for clBuildProgram"), cl::cat(category));
cl::opt<std::string> targetName("target", cl::desc("host, x86-64, x86-64-v2..4 or sm_NN"),
                                cl::init("host"), cl::cat(category));
cl::opt<std::string> emit("emit",
                          cl::desc("Write the IR after this stage: source, lowered, retargeted, "
                                   "fast, plain or checked"),
                          cl::cat(category));
cl::opt<bool> assembly("S", cl::desc("Write the assembly of the fast form, or of that in --emit"),
                       cl::cat(category));
cl::opt<bool> explain("explain", cl::desc("Keep line numbers for remarks"), cl::cat(category));
cl::opt<bool> serve("serve", cl::desc("Read an encoded request, and write the encoded result"),
                    cl::cat(category));
cl::opt<unsigned> threads("threads", cl::desc("How many may share the kernels"), cl::init(1),
                          cl::cat(category));
cl::opt<uint64_t> maxSeconds("max-seconds", cl::desc("Of processor time, with --serve"),
                             cl::init(UINT64_MAX), cl::cat(category));
cl::opt<uint64_t> maxMebibytes("max-mebibytes", cl::desc("Of memory, with --serve"),
                               cl::init(UINT64_MAX), cl::cat(category));

ExitOnError orExit("cruller-cc: ");

[[noreturn]] void fail(const Twine& message) {
  orExit(createStringError(message));
  llvm_unreachable("it has exited");
}

std::string readInput() {
  auto buffer = MemoryBuffer::getFileOrSTDIN(inputPath);
  if (!buffer) fail(inputPath + ": " + buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

void writeOutput(StringRef path, StringRef bytes) {
  orExit(writeToOutput(path, [&](raw_ostream& stream) {
    stream << bytes;
    stream.flush();
    return Error::success();
  }));
}

int serveRequest() {
  compiler::limitResources(maxSeconds, maxMebibytes);
  auto request = binary::decode<binary::CompileRequest>(readInput());
  if (!request) fail("the request is malformed");
  // On a thread, whose stack the application's hard limit does not bind.
  auto result = std::async([&] { return compiler::compile(*request, threads); });
  writeOutput("-", binary::encode(result.get()));
  // Destructors would only make the application wait.
  _exit(EXIT_SUCCESS);
}

int compileFile() {
  std::optional<binary::Target> target = binary::targetNamed(targetName);
  if (!target) fail("no target is named " + targetName);
  binary::CompileRequest request{.device = binary::profileOf(*target),
                                 .options = buildOptions,
                                 .source = readInput(),
                                 .location = {.userFile = inputPath},
                                 .explain = explain};
  request.checked = emit == "checked";

  // Copies, because lld resets all options.
  std::string path = outputPath, wanted = assembly && emit.empty() ? "fast" : emit.getValue();
  auto printStage = [&](StringRef stage, Module& module, TargetMachine* machine) {
    if (stage != wanted) return;
    if (assembly && !machine) fail("no code is generated after the stage " + stage);
    std::string text;
    if (assembly)
      text = targets::generateCode(module, *machine, CodeGenFileType::AssemblyFile);
    else
      raw_string_ostream(text) << module;
    writeOutput(path, text);
    if (TimePassesIsEnabled) TimerGroup::printAll(errs());
    _exit(EXIT_SUCCESS);
  };
  binary::CompileResult result = wanted.empty() ? compiler::compile(request, threads)
                                                : compiler::compile(request, 1, printStage);
  errs() << result.log;
  if (result.binary.empty()) return EXIT_FAILURE;
  if (!wanted.empty()) fail("this build has no stage named " + wanted);
  if (path == "-" && outs().is_displayed()) fail("name a file for the binary with -o");
  writeOutput(path, result.binary);
  return EXIT_SUCCESS;
}

} // namespace

int main(int argc, char** argv) {
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, "Cruller's kernel compiler\n");
  return serve ? serveRequest() : compileFile();
}
