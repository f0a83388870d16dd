#include "cli/Commands.h"

#include "binary/Encoding.h"

#include <fmt/format.h>

namespace cruller::cli {
namespace {

using binary::ArgumentKind;

template <class... Args>
void row(std::string_view label, fmt::format_string<Args...> format, Args&&... args) {
  fmt::print("{:<18} {}\n", label, fmt::format(format, std::forward<Args>(args)...));
}

std::string declarationOf(const binary::ArgumentInfo& argument) {
  constexpr const char* accesses[] = {"", "read_only ", "write_only ", "read_write "};
  std::string text = accesses[static_cast<int>(argument.access)];
  if (argument.kind == ArgumentKind::Global) text += "global ";
  if (argument.kind == ArgumentKind::Local) text += "local ";
  if (argument.kind == ArgumentKind::Constant) text += "constant ";
  if (argument.kind == ArgumentKind::Pipe) text += "pipe ";
  if (argument.isConst && argument.kind != ArgumentKind::Constant) text += "const ";
  if (argument.isVolatile) text += "volatile ";
  return text + argument.typeName + (argument.isRestrict ? " restrict " : " ") + argument.name;
}

void printKernel(const binary::KernelInfo& kernel) {
  constexpr const char* roles[] = {"kernel", "block", "initializer", "finalizer"};
  fmt::print("\n{} {}\n", roles[static_cast<int>(kernel.role)], kernel.name);
  if (!kernel.attributes.empty()) row("  attributes", "{}", kernel.attributes);
  for (size_t i = 0; i < kernel.arguments.size(); ++i)
    row(fmt::format("  argument {}", i), "{}{}", declarationOf(kernel.arguments[i]),
        kernel.arguments[i].capturedAt == 0
            ? ""
            : fmt::format(", captured at byte {}", kernel.arguments[i].capturedAt));
  row("  memory", "{} bytes local, {} bytes private", kernel.localMemorySize,
      kernel.privateMemorySize);
  for (const binary::KernelVersion& version : kernel.versions) {
    constexpr const char* forms[] = {"  fast form", "  plain form", "  checked form"};
    row(forms[static_cast<int>(version.form)], "{}{}", version.symbol,
        version.vectorised ? ", vectorised" : "");
    for (const std::string& remark : version.remarks) row("", "{}", remark);
  }
}

void printProgram(const binary::Binary& binary) {
  constexpr const char* kinds[] = {"compiled object", "library", "executable"};
  const binary::ProgramInfo& info = binary.info();
  row("type", "{}{}", kinds[static_cast<int>(info.kind)], info.debug ? ", built with -debug" : "");
  row("target", "{}{}{}", info.target.processor, info.target.features.empty() ? "" : " with ",
      fmt::join(info.target.features, ", "));
  row("compiler", "{}", info.compiler);
  row("launch record", "version {}", info.launchVersion);
  row("checksum", "{}", binary.checksum());
  if (!info.sourcePath.empty()) row("source", "{}", info.sourcePath);
  if (!info.imports.empty()) row("imports", "{}", fmt::join(info.imports, ", "));
  for (size_t i = 0; i < info.printfFormats.size(); ++i)
    row(fmt::format("printf format {}", i), "{:?}", info.printfFormats[i]);
  for (const binary::KernelInfo& kernel : info.kernels) printKernel(kernel);
}

} // namespace

int inspect(const std::string& path, bool asJson) {
  try {
    binary::Binary binary(readInput(path));
    asJson ? fmt::print("{}\n", binary::toJson(binary.info())) : printProgram(binary);
    return EXIT_SUCCESS;
  } catch (const binary::InvalidBinary& error) {
    throw std::runtime_error(fmt::format("{} is not a program binary: {}", path, error.what()));
  }
}

} // namespace cruller::cli
