#include "cli/Commands.h"

#include "builder/Builder.h"
#include "builder/Spirv.h"
#include "support/Text.h"

#include <cstring>
#include <fstream>

namespace cruller::cli {
namespace {

namespace fs = std::filesystem;

/// The shell has split the words already, and the option parser must not split them again.
std::string quoted(std::string_view word) {
  if (!word.empty() && word.find_first_of(" \t\n\v\f\r\"'\\") == word.npos)
    return std::string(word);
  std::string text = "\"";
  for (char c : word) (text += c == '"' || c == '\\' ? "\\" : "") += c;
  return text + '"';
}

binary::CompileRequest requestFor(const BuildArguments& arguments) {
  std::optional<binary::Target> target = binary::targetNamed(arguments.target);
  if (!target)
    throw std::runtime_error("--target takes host, x86-64, x86-64-v2 to x86-64-v4, or sm_70 and "
                             "later, but not " +
                             arguments.target);
  // As a C compiler would, look for headers beside the file first.
  fs::path folder = fs::path(arguments.input).parent_path();
  std::string options = "-I " + quoted(std::string_view(folder.empty() ? "." : folder.c_str()));
  for (std::string_view word : arguments.options) options += ' ' + quoted(word);

  std::error_code notAFile;
  binary::CompileRequest request{.device = binary::profileOf(*target),
                                 .step = arguments.compileOnly ? binary::BuildStep::Compile
                                                               : binary::BuildStep::Build,
                                 .options = options,
                                 .location = {.userFile = fs::canonical(arguments.input, notAFile)},
                                 .explain = arguments.explain};
  if (std::string input = readInput(arguments.input); builder::Spirv::isModule(input))
    request.spirv = builder::Spirv(std::move(input)).specialised();
  else
    request.source = std::move(input);
  return request;
}

void printRemarks(const binary::ProgramInfo& info) {
  for (const binary::KernelInfo& kernel : info.kernels)
    for (const binary::KernelVersion& version : kernel.versions)
      for (const std::string& remark : version.remarks) fmt::print("{}: {}\n", kernel.name, remark);
}

void writeOutput(const std::string& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  file.close();
  if (!file)
    throw std::runtime_error(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
}

} // namespace

std::string readInput(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string content;
  for (char chunk[1 << 16]; file.read(chunk, sizeof chunk).gcount() > 0;)
    content.append(chunk, file.gcount());
  if (!file.eof())
    throw std::runtime_error(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  return content;
}

int build(const BuildArguments& arguments) {
  if (arguments.output.empty() && !arguments.explain)
    throw std::runtime_error("name the binary with -o, or ask for --explain");
  if (std::error_code absent; fs::equivalent(arguments.input, arguments.output, absent))
    throw std::runtime_error("-o names the source file");

  builder::Outcome outcome = builder::build(requestFor(arguments), false);
  // The compiler is given only text, and has its own name for it.
  fmt::print(stderr, "{}", replaced(outcome.log, "<source>", arguments.input));
  if (!outcome.binary) return EXIT_FAILURE;
  if (arguments.explain) printRemarks(outcome.binary->info());
  if (!arguments.output.empty()) writeOutput(arguments.output, outcome.binary->file());
  return EXIT_SUCCESS;
}

} // namespace cruller::cli
