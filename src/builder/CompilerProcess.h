// Runs cruller-cc, once for each request.
#pragma once

#include "binary/Request.h"

#include <filesystem>

namespace cruller::builder {

std::filesystem::path compilerPath();

/// Changes whenever the program is replaced.
std::string stampOf(const std::filesystem::path& program);

/// A compiler that cannot start, crashes or passes its limits gives a failed build with a log.
binary::CompileResult runCompiler(std::string_view encodedRequest);

} // namespace cruller::builder
