#include "support/SpirvTranslator.h"

#include "support/Error.h"
#include "support/Files.h"
#include "support/Settings.h"
#include "support/Text.h"

#include <unistd.h>

#include <cstdlib>

namespace cruller {
namespace {

namespace fs = std::filesystem;

/// The compiler cannot read the bitcode of a later LLVM than its own.
constexpr unsigned newestRelease = 22, oldestRelease = 15;

std::optional<SpirvTranslator> translatorAt(const fs::path& path) {
  if (access(path.c_str(), X_OK) != 0) return std::nullopt;
  // A name without a number is mostly a link to one with.
  std::error_code error;
  for (const std::string name : {path.filename(), fs::canonical(path, error).filename()})
    if (unsigned release = std::atoi(name.c_str() + name.rfind('-') + 1))
      return SpirvTranslator{fs::absolute(path, error), release};
  return SpirvTranslator{fs::absolute(path, error)};
}

std::optional<SpirvTranslator> findTranslator() {
  if (settings().spirvTranslator == "off") return std::nullopt;
  if (!settings().spirvTranslator.empty()) return translatorAt(settings().spirvTranslator);

  std::vector<fs::path> folders{installPrefix() / "bin"};
  const char* searchPath = secure_getenv("PATH");
  for (std::string_view folder : split(searchPath ? searchPath : "/usr/bin", ':'))
    if (folder.starts_with('/')) folders.emplace_back(folder);

  for (unsigned release = newestRelease; release >= oldestRelease; --release)
    for (const fs::path& folder : folders)
      if (auto found = translatorAt(folder / ("llvm-spirv-" + std::to_string(release))))
        return found;
  for (const fs::path& folder : folders)
    if (auto found = translatorAt(folder / "llvm-spirv"); found && found->release <= newestRelease)
      return found;
  return std::nullopt;
}

} // namespace

const std::optional<SpirvTranslator>& spirvTranslator() {
  // Never destroyed: another thread may build a program while the process exits.
  static const auto& found = *new std::optional(findTranslator());
  return found;
}

const SpirvTranslator& requireSpirvTranslator() {
  if (const auto& translator = spirvTranslator()) return *translator;
  if (!settings().spirvTranslator.empty())
    fail(CL_INVALID_OPERATION,
         "SPIR-V needs llvm-spirv, but CRULLER_SPIRV_TRANSLATOR is '{}', which is no program",
         settings().spirvTranslator);
  fail(CL_INVALID_OPERATION, "SPIR-V needs the program llvm-spirv, release {} to {}, in PATH",
       oldestRelease, newestRelease);
}

} // namespace cruller
