// The constructors and destructors of a program's objects.
#pragma once

#include "core/Program.h"

namespace cruller::core {

/// Runs the constructors, and waits for them. The destructors run when the last user lets go.
std::shared_ptr<const Program::Executable> beginLifetime(Program::Executable executable,
                                                         Context& context, Device& device);

} // namespace cruller::core
