// The NVIDIA back end: takes a whole program, and leaves PTX with one form of each kernel.
#pragma once

#include "targets/common/Backend.h"

#include <string>

namespace cruller::nvptx {

/// Its stages are "retargeted", and then "plain" for a -debug build or else "fast". A large
/// program becomes several modules of PTX, with a null character between each two.
std::string buildExecutable(const targets::Job& job);

} // namespace cruller::nvptx
