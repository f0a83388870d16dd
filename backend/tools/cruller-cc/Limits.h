// Ends a build that runs or grows without end, and says so on stderr.
#pragma once

#include <cstdint>

namespace cruller::compiler {

/// Applies to the whole process. The time is processor time, so a busy machine fails no build.
void limitResources(uint64_t seconds, uint64_t mebibytes);

} // namespace cruller::compiler
