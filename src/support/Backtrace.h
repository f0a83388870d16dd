#pragma once

#include <string>

namespace cruller {

/// The calling thread's stack, a frame a line, demangled and with file:line where that is known.
std::string currentBacktrace();

} // namespace cruller
