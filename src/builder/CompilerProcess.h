// Runs cruller-cc, once for each request.
#pragma once

#include "binary/Request.h"

#include <filesystem>

namespace cruller::builder {

std::filesystem::path compilerPath();

/// Changes whenever the compiler is replaced.
std::string compilerStamp();

/// A compiler that cannot start, crashes or passes its limits gives a failed build with a log.
binary::CompileResult runCompiler(std::string_view encodedRequest);

} // namespace cruller::builder
