// From a request to a program binary: through the cache, and on a miss the compiler.
#pragma once

#include "binary/Binary.h"
#include "binary/Request.h"

#include <memory>

namespace cruller::builder {

struct Outcome {
  /// Null if the build failed.
  std::shared_ptr<const binary::Binary> binary;
  std::string log;
};

/// The options with -debug at their end, unless they have it. Throws binary::InvalidOptions.
std::string withDebug(const std::string& options, binary::BuildStep step);

/// Saves the source of a -debug build. Throws binary::InvalidOptions.
Outcome build(binary::CompileRequest request, bool inDebugContext);

/// The same for a link. For -debug, inputs that came as binaries are rebuilt from their remembered
/// source.
Outcome link(binary::CompileRequest request, bool inDebugContext);

/// Makes an executable for the request's device out of any binary. That is the binary itself where
/// it will do; otherwise it is rebuilt from its bitcode, or for -debug from its remembered source.
Outcome buildFrom(std::shared_ptr<const binary::Binary> binary, binary::CompileRequest request,
                  bool inDebugContext);

} // namespace cruller::builder
