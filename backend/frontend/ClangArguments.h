// Translates a device and build options into the arguments of Clang's front end.
#pragma once

#include "binary/Request.h"

#include <string>
#include <vector>

namespace cruller::frontend {

std::vector<std::string> clangArguments(const binary::CompileRequest& request,
                                        const binary::BuildOptions& options);

} // namespace cruller::frontend
