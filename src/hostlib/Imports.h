// The host functions that kernels import, but for those of device-side enqueue and the checker.
#pragma once

#include <string_view>

namespace cruller::hostlib {

/// Null if kernels may not import this name.
void* findImport(std::string_view name);

} // namespace cruller::hostlib
