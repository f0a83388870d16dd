// The compiler as a whole: from a request to a program binary.
#pragma once

#include "binary/Request.h"
#include "targets/common/Backend.h"

namespace cruller::compiler {

/// `observe` sees the stages "source" and "lowered", and then those of the target, in the first
/// thread. The memory of a build is left to the end of the process.
binary::CompileResult compile(const binary::CompileRequest& request, unsigned threads,
                              targets::Checkpoint observe = nullptr);

} // namespace cruller::compiler
