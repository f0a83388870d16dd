// The host functions that LLVM's x86 code generator may call on a kernel's behalf.
#pragma once

#include <string_view>

namespace cruller::hostlib {

/// Null if kernels may not import this name.
void* findImport(std::string_view name);

} // namespace cruller::hostlib
