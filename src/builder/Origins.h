// No binary holds its source, but applications store binaries and load them under a debugger. So
// the user's own cache remembers what each was made from.
#pragma once

#include "binary/Binary.h"
#include "binary/Request.h"

namespace cruller::builder {

/// Whether the file is still as the compiler found it, or still missing.
bool holds(const binary::Dependency& dependency);

/// Empty where there is none.
std::string workingDirectory();

void rememberOrigin(const binary::Binary& binary, const binary::CompileRequest& request,
                    const std::vector<binary::Dependency>& dependencies);

/// A request for the very same program: a header that has changed since is embedded as it was.
std::optional<binary::CompileRequest> recallOrigin(const binary::Binary& binary);

} // namespace cruller::builder
