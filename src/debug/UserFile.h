// The driver receives only a string, but people set breakpoints in their editor.
#pragma once

#include <string>
#include <string_view>

namespace cruller::debug {

/// The absolute path of a `.cl` file that holds this source line for line; empty if a bounded
/// search finds none in CRULLER_SOURCE_PATH, under the working directory or beside the program.
std::string findUserFile(std::string_view source);

} // namespace cruller::debug
