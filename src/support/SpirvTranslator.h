// Khronos's llvm-spirv, without which no device takes SPIR-V. It cannot be linked in: it is built
// on an LLVM of its own, and exits on input that it does not like.
#pragma once

#include <filesystem>
#include <optional>

namespace cruller {

struct SpirvTranslator {
  std::filesystem::path path;
  /// That of its LLVM, by its file's name. 0 where that does not say.
  unsigned release = 0;

  /// It knows nothing of SPIR-V 1.5, and only some of 1.4.
  bool isOld() const { return release < 19; }
  /// It reads all of SPIR-V 1.0 to 1.N.
  unsigned minorVersion() const { return isOld() ? 3 : 6; }
};

/// Looked for once, and not started.
const std::optional<SpirvTranslator>& spirvTranslator();

/// Throws CL_INVALID_OPERATION if there is none.
const SpirvTranslator& requireSpirvTranslator();

} // namespace cruller
