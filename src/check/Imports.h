#pragma once

#include <string_view>

namespace cruller::check {

/// The hook that checked code imports under this name, or null.
void* findImport(std::string_view name);

} // namespace cruller::check
