// Runs a generated program in a child process, so that a crash or a hang is one failed test.
#pragma once

#include <string>

namespace differential {

/// Runs the program's launches in the plain form and in the fast one. Returns what went wrong
/// first, or nothing if all results agree.
std::string findDifference(const std::string& source);

} // namespace differential
