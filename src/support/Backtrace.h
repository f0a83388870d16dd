#pragma once

#include <string>

namespace cruller {

/// The calling thread's stack, demangled and with file:line where that is known. Each frame starts
/// a new line.
std::string currentBacktrace();

} // namespace cruller
