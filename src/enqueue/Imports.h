// The functions that backend/builtins/library/Enqueue.cl calls.
#pragma once

#include <string_view>

namespace cruller::enqueue {

/// Null for any other name.
void* findImport(std::string_view name);

} // namespace cruller::enqueue
