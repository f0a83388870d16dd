// The files that a debugger reads: the source and the code of -debug builds.
#pragma once

#include "binary/Binary.h"
#include "binary/Request.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace cruller::debug {

/// Where a -debug build says that its source lies. Only a debug context looks for the user's own
/// file.
binary::SourceLocation locateSource(std::string_view text, std::span<const binary::Header> headers,
                                    bool inDebugContext);

/// Writes the files that a -debug build names, and says on stderr that debugging is on. Where they
/// cannot be written it says that, and the build still holds.
void saveSource(const binary::SourceLocation& location, const std::string& sourcePath,
                std::string_view text, std::span<const binary::Header> headers);

/// Says on stderr that a binary in a debug context has no source to debug.
void noteMissingSource();

/// Writes a -debug binary to a file that stays, since a core file cannot show code that was loaded
/// from memory. Returns its path, or nothing where it cannot be written.
std::optional<std::string> saveCode(const binary::Binary& binary);

} // namespace cruller::debug
