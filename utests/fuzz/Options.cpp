// Any text parses as build options or is refused, and quoting carries any text through.
#include "Fuzzer.h"

#include "binary/BuildOptions.h"

using namespace cruller::binary;

static void fuzz(std::string_view input) {
  for (BuildStep step : {BuildStep::Build, BuildStep::Compile, BuildStep::Link}) {
    try {
      const BuildOptions options = BuildOptions::parse(input, step);
      // Clang would take its next argument for the missing value.
      for (const std::string& macro : options.macros) assert(macro.size() > 2);
      for (const std::string& directory : options.includeDirectories) assert(!directory.empty());
    } catch (const InvalidOptions& error) {
      assert(*error.what());
    }
  }

  if (input.empty()) return;
  std::string quoted = "-I \"";
  for (char c : input) quoted += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  assert(BuildOptions::parse(quoted + '"').includeDirectories == std::vector{std::string(input)});
}
